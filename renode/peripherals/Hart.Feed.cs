// SPDX-License-Identifier: Apache-2.0
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

using Antmicro.Migrant;
using Antmicro.Renode.Logging;
using Antmicro.Renode.Peripherals.CPU;
using Antmicro.Renode.Utilities.Binding;

using static Antmicro.Renode.Peripherals.Fulmine.NativeCore;

namespace Antmicro.Renode.Peripherals.Fulmine;

// tlib tells the core of each block and each access. C# stays out of that path, unless someone has
// set one of Renode's own hooks there.
public unsafe partial class Hart
{
    /// <summary>A snapshot has Renode's list of the hooks on opcodes, but not tlib's.</summary>
    protected override void AfterLoad(nint statePtr)
    {
        base.AfterLoad(statePtr);
        OpcodeHooks(this).Clear();
        HookOpcodes();
    }

    private void InstallFeed()
    {
        // Renode keeps tlib's block hook on for as long as it has one of its own.
        SetHookAtBlockBegin(NoHook);
        HookOpcodes();
        AddHookAtInterruptBegin(OnTrap);
    }

    private void HookOpcodes()
    {
        foreach (var (mask, value) in FedOpcodes)
        {
            AddPreOpcodeExecutionHook(mask, value, NoHook);
        }
        EnablePreOpcodeExecutionHooks(1);
    }

    private void SelectFeed(nint core)
    {
        tlib ??= new Tlib(LibraryOf(BinderOf(this)));
        var watched = rearmsHooks || InternalBlockHook(this) is not null || MemoryHook(this) is not null
            || UserBlockHook(this)?.Method.Name != nameof(NoHook) || OpcodeHooks(this).Count > FedOpcodes.Length;
        if (watched != isWatched)
        {
            isWatched = watched;
            tlib.Attach(watched ? (nint)(delegate* unmanaged<ulong, uint, uint>)&WatchBlock : Export("block"),
                Export(watched ? "watched_access" : "access"), Export("opcode"), Export("translate"), Export("custom"));
            described = tlib.Describe();
            described.IsMapped = &IsMapped;
            described.ForgetCode = &ForgetCode;
            described.OtherCustom = &OtherCustom;
            described.WatchAccess = &WatchAccess;
            described.WatchOpcode = watched ? &WatchOpcode : null;
        }
        tlib.EnableHooks();
        // ForgetCode() serves fence.i. Renode's way is a list of stores, which grows until all four
        // harts have run fence.i, and lacks those to a memory from which their hart has run no code.
        SetBroadcastDirty(false);
        fulmine_tlib_select(core, described);
        selected = core;
    }

    private static nint Export(string name) => NativeCore.Export($"fulmine_tlib_{name}");

    private void OnTrap(ulong cause)
    {
        if (Current == this)
        {
            fulmine_chip_trap(selected, (uint)cause, (uint)tlib!.GetRegister(PcRegister));
        }
    }

    [UnmanagedCallersOnly]
    private static uint WatchBlock(ulong pc, uint count)
    {
        var hart = Current!;
        if (fulmine_tlib_block(pc, count) == 0)
        {
            return 0;
        }
        var goesOn = 1u;
        hart.Guarded(() => goesOn = OnBlockBegin(hart, pc, count));
        hart.tlib!.EnableHooks();
        hart.rearmsHooks = false;
        if (goesOn == 0)
        {
            fulmine_chip_leave_block(hart.selected, (uint)pc);
        }
        return goesOn;
    }

    [UnmanagedCallersOnly]
    private static void WatchAccess(ulong pc, uint operation, ulong address, uint width, ulong value) =>
        Current?.Guarded(() => OnMemoryAccess(Current, pc, operation, address, width, value));

    [UnmanagedCallersOnly]
    private static void WatchOpcode(uint hook, ulong pc, ulong opcode) =>
        Current!.Guarded(() => OpcodeHooks(Current)[(int)hook](pc, opcode));

    [UnmanagedCallersOnly]
    private static uint IsMapped(uint address) => Current is { } hart && hart.Bus.WhatIsAt(address, hart) is null ? 0u : 1u;

    [UnmanagedCallersOnly]
    private static void ForgetCode() => Current!.Guarded(() => Current.Chip!.Memory.ForgetCodeInRam(Current));

    /// <summary>A custom instruction that is not for DSP takes Renode's usual way.</summary>
    [UnmanagedCallersOnly]
    private static int OtherCustom(ulong id, ulong opcode)
    {
        var pcWritten = 0;
        Current!.Guarded(() => pcWritten = HandleCustomInstruction(Current, id, opcode));
        return pcWritten;
    }

    /// <summary>An exception cannot cross tlib.</summary>
    private void Guarded(Action hook)
    {
        try
        {
            hook();
        }
        catch (Exception exception)
        {
            this.ErrorLog("A hook failed: {0}", exception.Message);
        }
    }

    private static void NoHook(ulong pc, uint count)
    {
    }

    private static void NoHook(ulong pc, ulong opcode)
    {
    }

    [UnsafeAccessor(UnsafeAccessorKind.Field, Name = "binder")]
    private static extern ref NativeBinder BinderOf(TranslationCPU cpu);

    [UnsafeAccessor(UnsafeAccessorKind.Field, Name = "libraryAddress")]
    private static extern ref nint LibraryOf(NativeBinder binder);

    [UnsafeAccessor(UnsafeAccessorKind.Field, Name = "blockBeginInternalHook")]
    private static extern ref Action<ulong, uint>? InternalBlockHook(TranslationCPU cpu);

    [UnsafeAccessor(UnsafeAccessorKind.Field, Name = "blockBeginUserHook")]
    private static extern ref Action<ulong, uint>? UserBlockHook(TranslationCPU cpu);

    [UnsafeAccessor(UnsafeAccessorKind.Field, Name = "memoryAccessHook")]
    private static extern ref MemoryAccessHook? MemoryHook(TranslationCPU cpu);

    [UnsafeAccessor(UnsafeAccessorKind.Field, Name = "preOpcodeExecutionHooks")]
    private static extern ref List<Action<ulong, ulong>> OpcodeHooks(BaseRiscV cpu);

    [UnsafeAccessor(UnsafeAccessorKind.Method)]
    private static extern uint OnBlockBegin(TranslationCPU cpu, ulong pc, uint count);

    [UnsafeAccessor(UnsafeAccessorKind.Method)]
    private static extern void OnMemoryAccess(
        TranslationCPU cpu, ulong pc, uint operation, ulong address, uint width, ulong value);

    [UnsafeAccessor(UnsafeAccessorKind.Method)]
    private static extern int HandleCustomInstruction(BaseRiscV cpu, ulong id, ulong opcode);

    [Transient]
    private Tlib? tlib;
    [Transient]
    private bool? isWatched;
    [Transient]
    private TlibHart described;
    [Transient]
    private nint selected;

    /// <summary>Renode lifts a breakpoint that was hit, and puts it back when the next block begins.</summary>
    private bool rearmsHooks;

    private const int PcRegister = 32;

    private static readonly (ulong Mask, ulong Value)[] FedOpcodes =
    [
        (0xfe00407f, 0x02004033), // division and remainder
        (0x7f, 0x2f), // atomics
        (0x707f, 0x100f), // fence.i
    ];
}
