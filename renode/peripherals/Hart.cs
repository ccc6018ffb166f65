// SPDX-License-Identifier: Apache-2.0
using System.Runtime.CompilerServices;

using Antmicro.Migrant;
using Antmicro.Renode.Core;
using Antmicro.Renode.Peripherals.CPU;
using Antmicro.Renode.Peripherals.Timers;

namespace Antmicro.Renode.Peripherals.Fulmine;

/// <summary>Renode's RV32IMAC hart, made to tell when it sleeps, respect ROM and trap on a bad fetch.</summary>
public partial class Hart(IMachine machine, uint hartId, IRiscVTimeProvider timeProvider)
    : RiscV32(machine, "rv32imac_zicsr_zifencei", timeProvider, hartId, allowUnalignedAccesses: true)
{
    /// <summary>The hart that this thread is executing.</summary>
    [field: ThreadStatic]
    internal static Hart? Current { get; private set; }

    /// <summary>It cannot even fetch its trap handler, and sleeps until a reset.</summary>
    [field: Transient]
    internal event Action? LockedUp;

    /// <summary>Lets a debugger hold the hart, or cut the instructions that it executes next.</summary>
    [field: Transient]
    internal Func<Hart, ulong, ulong>? Admit { get; set; }

    internal bool IsAsleep => IsHalted || lockedUp || (waiting && (MIP.RawValue & MIE.RawValue) == 0);

    public override ExecutionResult ExecuteInstructions(ulong limit, out ulong executed)
    {
        if (!romsMapped)
        {
            roms.ForEach(rom => TlibMapRange(this)(rom.Origin | RomPage, rom.Size));
            romsMapped = true;
        }
        limit = Admit?.Invoke(this, limit) ?? limit;
        if (lockedUp || limit == 0)
        {
            executed = 0;
            return ExecutionResult.WaitingForInterrupt;
        }
        Current = this;
        var result = base.ExecuteInstructions(limit, out executed);
        Current = null;
        waiting = result == ExecutionResult.WaitingForInterrupt;
        if (result != ExecutionResult.Aborted)
        {
            return result;
        }
        // An aborted hart would stop the clock for all, so this one traps or sleeps instead.
        if (!TryTakeFetchFault())
        {
            lockedUp = true;
            LockedUp?.Invoke();
        }
        return ExecutionResult.Ok;
    }

    public override void Reset()
    {
        base.Reset();
        waiting = lockedUp = false;
    }

    internal void MapAsRom(ulong origin, ulong size) => roms.Add((origin, size));

    /// <summary>What the privileged specification asks for a fetch from where no memory is.</summary>
    private bool TryTakeFetchFault()
    {
        var (address, handler) = ((uint)PC.RawValue, (uint)MTVEC.RawValue & ~3u);
        if (address == handler || CurrentPrivilegeLevel != PrivilegeLevel.Machine
            || Bus.FindMemory(address) is not null)
        {
            return false;
        }
        var status = (uint)MSTATUS.RawValue;
        MSTATUS = (status & ~(Mie | Mpie)) | ((status & Mie) != 0 ? Mpie : 0) | MppMachine;
        MCAUSE = InstructionAccessFault;
        MEPC = MTVAL = address;
        PC = handler;
        return true;
    }

    [UnsafeAccessor(UnsafeAccessorKind.Field)]
    private static extern ref Action<ulong, ulong> TlibMapRange(TranslationCPU cpu);

    [Transient]
    private bool romsMapped;
    private bool waiting;
    private bool lockedUp;
    private readonly List<(ulong Origin, ulong Size)> roms = [];

    private const uint InstructionAccessFault = 1;
    private const uint Mie = 1 << 3;
    private const uint Mpie = 1 << 7;
    private const uint MppMachine = 3 << 11;

    /// <summary>
    /// tlib's IO_MEM_ROM, for which Renode has no call. tlib takes a page's kind from the low bits
    /// of its address; it then fetches and loads directly, and sends stores over the bus.
    /// </summary>
    private const ulong RomPage = 1 << 3;
}
