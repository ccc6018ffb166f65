// SPDX-License-Identifier: Apache-2.0
using Antmicro.Renode.Core;
using Antmicro.Renode.Logging;
using Antmicro.Renode.Peripherals.Bus;
using Antmicro.Renode.Peripherals.I2C;
using Antmicro.Renode.Peripherals.SPI;

namespace Antmicro.Renode.Peripherals.Fulmine;

// Renode's controllers, and many of its sensors, throw at a write that they did not expect, such as
// a read from no target. That would end the emulator, so these log it instead.

public sealed class GuardedI2C(IMachine machine) : OpenCoresI2C(machine), IBytePeripheral
{
    public new void WriteByte(long offset, byte value) =>
        Guard.Write(this, offset, () => base.WriteByte(offset, value));
}

public sealed class GuardedSPI(IMachine machine, int numberOfSupportedSlaves)
    : HiFive_SPI(machine, numberOfSupportedSlaves: numberOfSupportedSlaves), IDoubleWordPeripheral
{
    public new void WriteDoubleWord(long offset, uint value) =>
        Guard.Write(this, offset, () => base.WriteDoubleWord(offset, value));
}

internal static class Guard
{
    public static void Write(IPeripheral controller, long offset, Action write)
    {
        try
        {
            write();
        }
        catch (Exception exception)
        {
            controller.WarningLog("The write at offset 0x{0:x} failed: {1}", offset, exception.Message);
        }
    }
}
