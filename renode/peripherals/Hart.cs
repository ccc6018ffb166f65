// SPDX-License-Identifier: Apache-2.0
using System.Runtime.CompilerServices;

using Antmicro.Migrant;
using Antmicro.Renode.Core;
using Antmicro.Renode.Peripherals.CPU;
using Antmicro.Renode.Peripherals.Timers;

namespace Antmicro.Renode.Peripherals.Fulmine;

/// <summary>Renode's RV32IMAC hart, which here also tells when it sleeps and respects ROM.</summary>
public class Hart(IMachine machine, uint hartId, IRiscVTimeProvider timeProvider)
    : RiscV32(machine, "rv32imac_zicsr_zifencei", timeProvider, hartId, allowUnalignedAccesses: true)
{
    /// <summary>The hart that this thread is executing.</summary>
    [field: ThreadStatic]
    internal static Hart? Current { get; private set; }

    /// <summary>It cannot go on, as after a jump to where there is no memory.</summary>
    [field: Transient]
    internal event Action? Aborted;

    internal bool IsAsleep => IsHalted || (waiting && (MIP.RawValue & MIE.RawValue) == 0);

    public override ExecutionResult ExecuteInstructions(ulong limit, out ulong executed)
    {
        if (!romsMapped)
        {
            roms.ForEach(rom => TlibMapRange(this)(rom.Origin | RomPage, rom.Size));
            romsMapped = true;
        }
        Current = this;
        var result = base.ExecuteInstructions(limit, out executed);
        Current = null;
        waiting = result == ExecutionResult.WaitingForInterrupt;
        if (result == ExecutionResult.Aborted)
        {
            Aborted?.Invoke();
        }
        return result;
    }

    public override void Reset()
    {
        base.Reset();
        waiting = false;
    }

    internal void MapAsRom(ulong origin, ulong size) => roms.Add((origin, size));

    [UnsafeAccessor(UnsafeAccessorKind.Field)]
    private static extern ref Action<ulong, ulong> TlibMapRange(TranslationCPU cpu);

    [Transient]
    private bool romsMapped;
    private bool waiting;
    private readonly List<(ulong Origin, ulong Size)> roms = [];

    /// <summary>
    /// tlib's IO_MEM_ROM, for which Renode has no call. tlib takes a page's kind from the low bits
    /// of its address; it then fetches and loads directly, and sends stores over the bus.
    /// </summary>
    private const ulong RomPage = 1 << 3;
}
