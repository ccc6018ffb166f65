// SPDX-License-Identifier: Apache-2.0
using System.Reflection;
using System.Runtime.InteropServices;

namespace Antmicro.Renode.Peripherals.Fulmine;

/// <summary>The declarations of chip.h, feed.h and tlib.h in core/include/fulmine.</summary>
internal static unsafe partial class NativeCore
{
    static NativeCore() => NativeLibrary.SetDllImportResolver(typeof(NativeCore).Assembly, Resolve);

    public enum LogLevel
    {
        GuestError,
        Notice,
        HostError,
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct StockAccess
    {
        public uint Width;
        public uint Readable;
        public uint Writable;
        public uint Constant;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct TlibHart
    {
        public nint Cpu;
        public nint Registers;
        public nint Pc;
        public nint Mie;
        public nint Raise;
        public delegate* unmanaged<uint, uint> IsMapped;
        public delegate* unmanaged<void> ForgetCode;
        public delegate* unmanaged<ulong, ulong, int> OtherCustom;
        public delegate* unmanaged<ulong, uint, ulong, uint, ulong, void> WatchAccess;
        public delegate* unmanaged<uint, ulong, ulong, void> WatchOpcode;
    }

    [DllImport(Library)]
    public static extern Window* fulmine_chip_window(uint index);

    [DllImport(Library)]
    public static extern nint fulmine_chip_create(Host* host, string? boardFile);

    [DllImport(Library)]
    public static extern void fulmine_chip_power_on(nint chip);

    [DllImport(Library)]
    public static extern void fulmine_chip_reset(nint chip);

    [DllImport(Library)]
    public static extern void fulmine_chip_destroy(nint chip);

    [DllImport(Library)]
    public static extern nuint fulmine_chip_ledger(nint chip, byte[]? text, nuint size);

    [DllImport(Library)]
    public static extern uint fulmine_chip_read(nint chip, uint hart, uint address);

    [DllImport(Library)]
    public static extern void fulmine_chip_write(nint chip, uint hart, uint address, uint value);

    [DllImport(Library)]
    [return: MarshalAs(UnmanagedType.U1)]
    public static extern bool fulmine_chip_execute(
        nint chip, uint hart, uint instruction, uint rs1, uint rs2, out uint result);

    [DllImport(Library)]
    public static extern uint fulmine_chip_counter(uint index);

    [DllImport(Library)]
    public static extern uint fulmine_chip_read_counter(nint chip, uint hart, uint csr);

    [DllImport(Library)]
    public static extern void fulmine_chip_write_counter(nint chip, uint hart, uint csr, uint value);

    [DllImport(Library)]
    public static extern uint fulmine_chip_next_turn(nint chip, uint free, ulong untilNs);

    [DllImport(Library)]
    public static extern void fulmine_chip_trap(nint chip, uint cause, uint pc);

    [DllImport(Library)]
    public static extern void fulmine_chip_leave_block(nint chip, uint pc);

    [DllImport(Library)]
    public static extern void fulmine_chip_end_turn(nint chip, uint pc);

    [DllImport(Library)]
    public static extern StockAccess fulmine_chip_stock_access(uint address, uint width);

    [DllImport(Library)]
    public static extern ulong fulmine_chip_now_ns(nint chip);

    [DllImport(Library)]
    public static extern void fulmine_chip_pace(
        nint chip, ulong hostNs, [MarshalAs(UnmanagedType.U1)] bool fullSpeed, ulong stepNs, out Pace pace);

    [DllImport(Library)]
    public static extern void fulmine_chip_traffic(
        nint chip, ulong hostNs, [MarshalAs(UnmanagedType.U1)] bool leaves, byte[] frame, nuint length);

    [DllImport(Library)]
    [return: MarshalAs(UnmanagedType.U1)]
    public static extern bool fulmine_chip_takes_keys(nint chip, [MarshalAs(UnmanagedType.U1)] bool byInterrupt);

    [DllImport(Library)]
    public static extern void fulmine_chip_rouse(nint chip);

    [DllImport(Library)]
    public static extern void fulmine_tlib_select(nint chip, in TlibHart tlib);

    [DllImport(Library)]
    public static extern uint fulmine_tlib_block(ulong pc, uint count);

    [DllImport(Library)]
    public static extern void fulmine_tlib_reach(uint address);

    [DllImport(Library)]
    public static extern nuint fulmine_chip_state_size(nint chip);

    [DllImport(Library)]
    public static extern void fulmine_chip_save(nint chip, byte[] state);

    [DllImport(Library)]
    [return: MarshalAs(UnmanagedType.U1)]
    public static extern bool fulmine_chip_load(nint chip, byte[] state, nuint size);

    [DllImport(Library)]
    public static extern void fulmine_chip_resume(nint chip);

    public static nint Export(string name)
    {
        var assembly = typeof(NativeCore).Assembly;
        var chosen = Resolve(Library, assembly, null);
        return NativeLibrary.GetExport(chosen != 0 ? chosen : NativeLibrary.Load(Library, assembly, null), name);
    }

    public const uint NoHart = uint.MaxValue;

    /// <summary>Without FULMINE_CORE, the library is the one beside this assembly.</summary>
    private static nint Resolve(string name, Assembly assembly, DllImportSearchPath? search) =>
        name == Library && Environment.GetEnvironmentVariable("FULMINE_CORE") is { } path
            ? NativeLibrary.Load(path)
            : 0;

    private const string Library = "libfulmine.so";

    [StructLayout(LayoutKind.Sequential)]
    public struct Host
    {
        public nint Context;
        public delegate* unmanaged<nint, uint, byte*, uint, void> Read;
        public delegate* unmanaged<nint, uint, byte*, uint, void> Write;
        public delegate* unmanaged<nint, uint, byte, void> SetIrq;
        public delegate* unmanaged<nint, uint, int, byte, void> SetLine;
        public delegate* unmanaged<nint, uint, byte> IsInterrupted;
        public delegate* unmanaged<nint, LogLevel, nint, void> Log;
        public delegate* unmanaged<nint, void> RequestReset;
        public delegate* unmanaged<nint, uint, void> RequestExit;
        public delegate* unmanaged<nint, uint, byte, void> SetPin;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Pace
    {
        public ulong UntilNs;
        public ulong WaitNs;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Window
    {
        public nint Name;
        public uint Base;
        public uint Size;
        public uint Irq;
    }
}
