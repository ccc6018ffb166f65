// SPDX-License-Identifier: Apache-2.0
using System.Runtime.InteropServices;

namespace Antmicro.Renode.Peripherals.Fulmine;

// The declarations of part.h in core/include/fulmine.
internal static unsafe partial class NativeCore
{
    [DllImport(Library)]
    public static extern nint fulmine_part_create(PartHost* host, string name);

    [DllImport(Library)]
    public static extern void fulmine_part_advance(nint part, ulong nowNs, out PartStatus status);

    [DllImport(Library)]
    public static extern uint fulmine_part_read(nint part, ulong nowNs, uint offset, out PartStatus status);

    [DllImport(Library)]
    public static extern void fulmine_part_write(nint part, ulong nowNs, uint offset, uint value, out PartStatus status);

    [StructLayout(LayoutKind.Sequential)]
    public struct PartHost
    {
        public nint Context;
        public delegate* unmanaged<nint, uint, uint, byte> IsMemory;
        public delegate* unmanaged<nint, uint, byte*, uint, void> Read;
        public delegate* unmanaged<nint, uint, byte*, uint, void> Write;
        public delegate* unmanaged<nint, LogLevel, nint, void> Log;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct PartStatus
    {
        public ulong StallNs;
        public ulong DeadlineNs;
        public byte Irq;
    }
}
