// SPDX-License-Identifier: Apache-2.0
using System.Runtime.CompilerServices;

using Antmicro.Renode.Core;
using Antmicro.Renode.Peripherals.Bus;
using Antmicro.Renode.Peripherals.SPI;

namespace Antmicro.Renode.Peripherals.Fulmine;

/// <summary>Renode's SiFive SPI with the datasheet's FIFO, which holds eight bytes and outlasts a change of target.</summary>
public sealed class Spi(IMachine machine) : HiFive_SPI(machine, numberOfSupportedSlaves: 4), IDoubleWordPeripheral
{
    public new void WriteDoubleWord(long offset, uint value)
    {
        var received = Received(this);
        var before = received.ToArray();
        received.Clear();
        try
        {
            base.WriteDoubleWord(offset, value);
        }
        finally
        {
            var kept = before.Concat(received).Take(FifoBytes).ToList();
            received.Clear();
            kept.ForEach(received.Enqueue);
            UpdateInterrupts(this);
        }
    }

    public override void Reset()
    {
        Received(this).Clear();
        base.Reset();
    }

    [UnsafeAccessor(UnsafeAccessorKind.Field, Name = "receiveQueue")]
    private static extern ref Queue<byte> Received(HiFive_SPI spi);

    [UnsafeAccessor(UnsafeAccessorKind.Method)]
    private static extern void UpdateInterrupts(HiFive_SPI spi);

    private const int FifoBytes = 8;
}
