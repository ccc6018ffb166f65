// SPDX-License-Identifier: Apache-2.0
using System.Reflection;
using System.Runtime.InteropServices;

namespace Antmicro.Renode.Peripherals.Fulmine;

/// <summary>The declarations of core/include/fulmine/chip.h.</summary>
internal static unsafe class NativeCore
{
    static NativeCore() => NativeLibrary.SetDllImportResolver(typeof(NativeCore).Assembly, Resolve);

    public enum LogLevel
    {
        GuestError,
        Notice,
        HostError,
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
    public static extern void fulmine_chip_report(nint chip);

    [DllImport(Library)]
    public static extern void fulmine_chip_destroy(nint chip);

    [DllImport(Library)]
    public static extern nuint fulmine_chip_ledger(nint chip, byte[]? text, nuint size);

    [DllImport(Library)]
    public static extern uint fulmine_chip_read(nint chip, uint hart, ulong instructions, uint address);

    [DllImport(Library)]
    public static extern void fulmine_chip_write(
        nint chip, uint hart, ulong instructions, uint address, uint value);

    [DllImport(Library)]
    [return: MarshalAs(UnmanagedType.U1)]
    public static extern bool fulmine_chip_execute(
        nint chip, uint hart, ulong instructions, uint instruction, uint rs1, uint rs2, out uint result);

    [DllImport(Library)]
    public static extern void fulmine_chip_advance(nint chip);

    [DllImport(Library)]
    public static extern nuint fulmine_chip_state_size(nint chip);

    [DllImport(Library)]
    public static extern void fulmine_chip_save(nint chip, byte[] state);

    [DllImport(Library)]
    [return: MarshalAs(UnmanagedType.U1)]
    public static extern bool fulmine_chip_load(nint chip, byte[] state, nuint size);

    [DllImport(Library)]
    public static extern void fulmine_chip_resume(nint chip);

    public const uint NoHart = uint.MaxValue;
    public const ulong Never = ulong.MaxValue;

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
        public delegate* unmanaged<nint, uint, byte, void> SetWake;
        public delegate* unmanaged<nint, ulong> NowNs;
        public delegate* unmanaged<nint, ulong, void> ArmTimer;
        public delegate* unmanaged<nint, LogLevel, nint, void> Log;
        public delegate* unmanaged<nint, void> RequestReset;
        public delegate* unmanaged<nint, uint, void> RequestExit;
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
