// SPDX-License-Identifier: Apache-2.0
using Antmicro.Renode.Core;
using Antmicro.Renode.Peripherals.Bus;
using Antmicro.Renode.Peripherals.GPIOPort;

namespace Antmicro.Renode.Peripherals.Fulmine;

/// <summary>
/// SiFive's GPIO controller. Renode's own ignores a pin that is driven while it is an input.
/// Outputs 0 to 31 are the pins, and 32 to 63 their interrupts.
/// </summary>
public sealed class Gpio(IMachine machine) : BaseGPIOPort(machine, 2 * Pins), IDoubleWordPeripheral, IKnownSize
{
    public long Size => 0x1000;

    public uint ReadDoubleWord(long offset) => offset / 4 < registers.Length ? registers[offset / 4] : 0;

    public void WriteDoubleWord(long offset, uint value)
    {
        var register = (Word)(offset / 4);
        lock (registers)
        {
            if (register is Word.RisePending or Word.FallPending or Word.HighPending or Word.LowPending)
            {
                this[register] &= ~value;
            }
            else if (register is > Word.Input and <= Word.Invert)
            {
                this[register] = value;
            }
            Update();
        }
    }

    public override void OnGPIO(int number, bool value)
    {
        lock (registers)
        {
            var pin = number is >= 0 and < Pins ? 1u << number : 0;
            driven |= pin;
            levels = value ? levels | pin : levels & ~pin;
            Update();
        }
    }

    /// <summary>What drives a pin from outside goes on doing so.</summary>
    public override void Reset()
    {
        lock (registers)
        {
            Array.Clear(registers);
            Update();
        }
    }

    private void Update()
    {
        var outputs = this[Word.OutputEnable];
        var own = (outputs & (this[Word.Output] ^ this[Word.Invert])) | (~outputs & this[Word.PullUp]);
        var pins = (driven & levels) | (~driven & own);
        var (before, now) = (this[Word.Input], pins & this[Word.InputEnable]);
        this[Word.Input] = now;
        this[Word.RisePending] |= now & ~before;
        this[Word.FallPending] |= before & ~now;
        this[Word.HighPending] |= now;
        this[Word.LowPending] |= ~now;
        var interrupts = 0u;
        for (var enable = Word.RiseEnable; enable <= Word.LowEnable; enable += 2)
        {
            interrupts |= this[enable] & this[enable + 1];
        }
        for (var pin = 0; pin < Pins; pin++)
        {
            Connections[pin].Set(((pins & outputs) >> pin & 1) != 0);
            Connections[Pins + pin].Set((interrupts >> pin & 1) != 0);
        }
    }

    private uint this[Word register]
    {
        get => registers[(int)register];
        set => registers[(int)register] = value;
    }

    private uint driven;
    private uint levels;
    private readonly uint[] registers = new uint[(int)Word.Invert + 1];

    private const int Pins = 32;

    private enum Word
    {
        Input,
        InputEnable,
        OutputEnable,
        Output,
        PullUp,
        DriveStrength,
        RiseEnable,
        RisePending,
        FallEnable,
        FallPending,
        HighEnable,
        HighPending,
        LowEnable,
        LowPending,
        FunctionEnable,
        FunctionSelect,
        Invert,
    }
}
