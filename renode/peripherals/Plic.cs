// SPDX-License-Identifier: Apache-2.0
using Antmicro.Renode.Core;
using Antmicro.Renode.Peripherals.Bus;

namespace Antmicro.Renode.Peripherals.Fulmine;

/// <summary>
/// RISC-V's PLIC 1.0 for one hart, with level-sensitive sources. Renode's own has no threshold, and
/// does not show what is pending.
/// </summary>
public sealed class Plic : IDoubleWordPeripheral, IGPIOReceiver
{
    public GPIO IRQ { get; } = new();

    public void OnGPIO(int number, bool value)
    {
        lock (priorities)
        {
            var source = number is > 0 and < Sources ? 1ul << number : 0;
            levels = value ? levels | source : levels & ~source;
            Update();
        }
    }

    public uint ReadDoubleWord(long offset)
    {
        lock (priorities)
        {
            return offset switch
            {
                < 4 * Sources => priorities[offset / 4],
                Pending or Pending + 4 => (uint)(pending >> Shift(offset)),
                Enable or Enable + 4 => (uint)(enabled >> Shift(offset)),
                Threshold => threshold,
                Claim => TakeRequest(),
                _ => 0,
            };
        }
    }

    public void WriteDoubleWord(long offset, uint value)
    {
        lock (priorities)
        {
            switch (offset)
            {
                case < 4 * Sources:
                    priorities[offset / 4] = value;
                    break;
                case Enable or Enable + 4:
                    enabled = (enabled & ~((ulong)uint.MaxValue << Shift(offset))) | ((ulong)value << Shift(offset));
                    break;
                case Threshold:
                    threshold = value;
                    break;
                case Claim:
                    claimed &= ~(1ul << (int)value);
                    break;
                default:
                    break;
            }
            Update();
        }
    }

    public void Reset()
    {
        lock (priorities)
        {
            Array.Clear(priorities);
            levels = pending = enabled = claimed = threshold = 0;
            Update();
        }
    }

    private static int Shift(long offset) => (int)(offset & 4) * 8;

    private uint TakeRequest()
    {
        var source = MostUrgent();
        if (source != 0)
        {
            pending &= ~(1ul << source);
            claimed |= 1ul << source;
            Update();
        }
        return (uint)source;
    }

    private int MostUrgent()
    {
        var (found, highest) = (0, threshold);
        for (var waiting = pending & enabled; waiting != 0; waiting &= waiting - 1)
        {
            var source = (int)ulong.TrailingZeroCount(waiting);
            if (priorities[source] > highest)
            {
                (found, highest) = (source, priorities[source]);
            }
        }
        return found;
    }

    private void Update()
    {
        pending |= levels & ~claimed;
        IRQ.Set(MostUrgent() != 0);
    }

    private ulong levels;
    private ulong pending;
    private ulong enabled;
    private ulong claimed;
    private uint threshold;
    private readonly uint[] priorities = new uint[Sources];

    private const int Sources = 64;
    private const long Pending = 0x1000;
    private const long Enable = 0x2000;
    private const long Threshold = 0x200000;
    private const long Claim = 0x200004;
}
