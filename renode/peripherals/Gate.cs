// SPDX-License-Identifier: Apache-2.0
using Antmicro.Renode.Logging;
using Antmicro.Renode.Peripherals.Bus;

namespace Antmicro.Renode.Peripherals.Fulmine;

/// <summary>The window of a stock part. It passes on what the core says that both emulators share.</summary>
public sealed class Gate(IPeripheral part, uint origin, long size)
    : IBytePeripheral, IWordPeripheral, IDoubleWordPeripheral, IKnownSize
{
    public long Size => size;

    public byte ReadByte(long offset) => (byte)Read(offset, 1);

    public ushort ReadWord(long offset) => (ushort)Read(offset, 2);

    public uint ReadDoubleWord(long offset) => Read(offset, 4);

    public void WriteByte(long offset, byte value) => Write(offset, 1, value);

    public void WriteWord(long offset, ushort value) => Write(offset, 2, value);

    public void WriteDoubleWord(long offset, uint value) => Write(offset, 4, value);

    public void Reset()
    {
    }

    private NativeCore.StockAccess Find(long offset, uint width)
    {
        var access = NativeCore.fulmine_chip_stock_access(origin + (uint)offset, width);
        if (access.Width == 0)
        {
            part.WarningLog("Ignored a {0}-byte access at offset 0x{1:x}", width, offset);
        }
        return access;
    }

    private uint Read(long offset, uint width)
    {
        var access = Find(offset, width);
        var value = access.Readable == 0 ? 0
            : access.Width == 1 ? ((IBytePeripheral)part).ReadByte(offset)
            : ((IDoubleWordPeripheral)part).ReadDoubleWord(offset & ~3);
        return ((value & access.Readable) | access.Constant) >> (8 * (int)(offset & 3));
    }

    private void Write(long offset, uint width, uint value)
    {
        var access = Find(offset, width);
        try
        {
            if (access is { Writable: not 0, Width: 1 })
            {
                ((IBytePeripheral)part).WriteByte(offset, (byte)(value & access.Writable));
            }
            else if (access.Writable != 0)
            {
                ((IDoubleWordPeripheral)part).WriteDoubleWord(offset, value & access.Writable);
            }
        }
        catch (Exception exception)
        {
            // Renode's controllers, and many of its sensors, throw at a write that they did not
            // expect, such as a read from no target. That would end the emulator.
            part.WarningLog("The write at offset 0x{0:x} failed: {1}", offset, exception.Message);
        }
    }
}
