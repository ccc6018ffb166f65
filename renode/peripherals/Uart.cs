// SPDX-License-Identifier: Apache-2.0
using System.Runtime.CompilerServices;

using Antmicro.Renode.Peripherals.Bus;
using Antmicro.Renode.Peripherals.UART;

namespace Antmicro.Renode.Peripherals.Fulmine;

/// <summary>Renode's NS16550, with the flow control that keeps typed keys until the firmware takes them.</summary>
public sealed class Uart(Chip chip) : NS16550(wideRegisters: true), IUART, IBytePeripheral
{
    /// <summary>Renode's reads 0 everywhere but in the divisor while that is selected.</summary>
    public new byte ReadByte(long offset)
    {
        if (offset <= InterruptEnable || (lineControl & SelectsDivisor) == 0)
        {
            return base.ReadByte(offset);
        }
        base.WriteByte(LineControl, (byte)(lineControl & ~SelectsDivisor));
        var value = offset == LineControl ? lineControl : base.ReadByte(offset);
        base.WriteByte(LineControl, lineControl);
        return value;
    }

    public new void WriteByte(long offset, byte value)
    {
        lineControl = offset == LineControl ? value : lineControl;
        base.WriteByte(offset, value);
    }

    public new void Reset()
    {
        lineControl = 0;
        base.Reset();
    }

    public new void WriteChar(byte value)
    {
        lock (typed)
        {
            typed.Enqueue(value);
        }
    }

    /// <summary>Call it between quanta.</summary>
    internal void Deliver()
    {
        lock (typed)
        {
            if (typed.Count == 0 || Received(this).Count > 0
                || !chip.TakesKeys(byInterrupt: (ReadDoubleWord(InterruptEnable) & DataReceived) != 0))
            {
                return;
            }
            for (var room = FifoBytes; room > 0 && typed.TryDequeue(out var value); room--)
            {
                base.WriteChar(value);
            }
        }
    }

    [UnsafeAccessor(UnsafeAccessorKind.Field, Name = "recvFifo")]
    private static extern ref Queue<byte> Received(NS16550 uart);

    private byte lineControl;
    private readonly Queue<byte> typed = new();

    private const int FifoBytes = 16;
    private const long InterruptEnable = 0x04;
    private const long LineControl = 0x0C;
    private const byte SelectsDivisor = 0x80;
    private const uint DataReceived = 0x01;
}
