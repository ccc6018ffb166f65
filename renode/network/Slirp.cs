// SPDX-License-Identifier: Apache-2.0
using System.Net;
using System.Runtime.InteropServices;

namespace Antmicro.Renode.Peripherals.Fulmine;

/// <summary>One libslirp instance: IPv4, with QEMU's addresses. It is not thread-safe.</summary>
internal sealed unsafe class Slirp : IDisposable
{
    public Slirp()
    {
        self = GCHandle.Alloc(this);
        // libslirp keeps this pointer. Only IPv6 would use the timers.
        callbacks = (Callbacks*)NativeMemory.AllocZeroed((nuint)sizeof(Callbacks));
        callbacks->SendPacket = &SendPacket;
        callbacks->GuestError = &Ignore;
        callbacks->ClockGetNs = &ClockGetNs;
        callbacks->RegisterPollFd = callbacks->UnregisterPollFd = callbacks->Notify = &Ignore;
        var config = new Config
        {
            Version = 1,
            InEnabled = 1,
            Network = Address("10.0.2.0"),
            Netmask = Address("255.255.255.0"),
            Host = Address("10.0.2.2"),
            DhcpStart = Address(Guest),
            Nameserver = Address("10.0.2.3"),
        };
        slirp = slirp_new(&config, callbacks, GCHandle.ToIntPtr(self));
    }

    /// <summary>Frames for the guest. They wait here so that no callback runs foreign code.</summary>
    public Queue<byte[]> Output { get; } = new();

    /// <summary>Listens on a loopback port for the guest's. Returns false if it cannot.</summary>
    public bool Forward(bool udp, int hostPort, int guestPort) =>
        slirp_add_hostfwd(slirp, udp ? 1 : 0, Address("127.0.0.1"), hostPort, Address(Guest), guestPort) == 0;

    public void Input(byte[] frame) => slirp_input(slirp, frame, frame.Length);

    /// <summary>Serves the host's sockets, after waiting up to `timeoutMs` for one of them.</summary>
    public void Poll(uint timeoutMs)
    {
        sockets.Clear();
        slirp_pollfds_fill(slirp, &timeoutMs, &AddPoll, GCHandle.ToIntPtr(self));
        fixed (PollFd* fds = CollectionsMarshal.AsSpan(sockets))
        {
            var failed = poll(fds, (nuint)sockets.Count, (int)timeoutMs) < 0;
            slirp_pollfds_poll(slirp, failed ? 1 : 0, &GetEvents, (nint)fds);
        }
    }

    public void Dispose()
    {
        slirp_cleanup(slirp);
        NativeMemory.Free(callbacks);
        self.Free();
    }

    private static uint Address(string text) =>
        BitConverter.ToUInt32(IPAddress.Parse(text).GetAddressBytes());

    private static Slirp From(nint opaque) => (Slirp)GCHandle.FromIntPtr(opaque).Target!;

    /// <summary>libslirp's event bits are those of poll(2), with OUT and PRI exchanged.</summary>
    private static int ConvertEvents(int events) =>
        (events & 0b11001) | ((events & 2) << 1) | ((events & 4) >> 1);

    [UnmanagedCallersOnly]
    private static nint SendPacket(byte* data, nint length, nint opaque)
    {
        From(opaque).Output.Enqueue(new ReadOnlySpan<byte>(data, (int)length).ToArray());
        return length;
    }

    [UnmanagedCallersOnly]
    private static long ClockGetNs(nint opaque) => Environment.TickCount64 * 1_000_000;

    [UnmanagedCallersOnly]
    private static void Ignore()
    {
    }

    [UnmanagedCallersOnly]
    private static int AddPoll(int fd, int events, nint opaque)
    {
        var sockets = From(opaque).sockets;
        sockets.Add(new PollFd { Fd = fd, Events = (short)ConvertEvents(events) });
        return sockets.Count - 1;
    }

    [UnmanagedCallersOnly]
    private static int GetEvents(int index, nint fds) => ConvertEvents(((PollFd*)fds)[index].Returned);

    [DllImport(Library)]
    private static extern nint slirp_new(Config* config, Callbacks* callbacks, nint opaque);

    [DllImport(Library)]
    private static extern void slirp_cleanup(nint slirp);

    [DllImport(Library)]
    private static extern int slirp_add_hostfwd(
        nint slirp, int udp, uint hostAddress, int hostPort, uint guestAddress, int guestPort);

    [DllImport(Library)]
    private static extern void slirp_input(nint slirp, byte[] frame, int length);

    [DllImport(Library)]
    private static extern void slirp_pollfds_fill(
        nint slirp, uint* timeoutMs, delegate* unmanaged<int, int, nint, int> add, nint opaque);

    [DllImport(Library)]
    private static extern void slirp_pollfds_poll(
        nint slirp, int failed, delegate* unmanaged<int, nint, int> getEvents, nint opaque);

    [DllImport("libc")]
    private static extern int poll(PollFd* fds, nuint count, int timeoutMs);

    private GCHandle self;
    private readonly nint slirp;
    private readonly Callbacks* callbacks;
    private readonly List<PollFd> sockets = [];

    private const string Guest = "10.0.2.15";
    private const string Library = "libslirp.so.0";

    [StructLayout(LayoutKind.Sequential)]
    private struct PollFd
    {
        public int Fd;
        public short Events;
        public short Returned;
    }

    /// <summary>`SlirpCb` on a 64-bit host.</summary>
    [StructLayout(LayoutKind.Explicit, Size = 128)]
    private struct Callbacks
    {
        [FieldOffset(0)] public delegate* unmanaged<byte*, nint, nint, nint> SendPacket;
        [FieldOffset(8)] public delegate* unmanaged<void> GuestError;
        [FieldOffset(16)] public delegate* unmanaged<nint, long> ClockGetNs;
        [FieldOffset(48)] public delegate* unmanaged<void> RegisterPollFd;
        [FieldOffset(56)] public delegate* unmanaged<void> UnregisterPollFd;
        [FieldOffset(64)] public delegate* unmanaged<void> Notify;
    }

    /// <summary>Version 1 of `SlirpConfig` on a 64-bit host. The other fields stay zero.</summary>
    [StructLayout(LayoutKind.Explicit, Size = 256)]
    private struct Config
    {
        [FieldOffset(0)] public uint Version;
        [FieldOffset(8)] public byte InEnabled;
        [FieldOffset(12)] public uint Network;
        [FieldOffset(16)] public uint Netmask;
        [FieldOffset(20)] public uint Host;
        [FieldOffset(96)] public uint DhcpStart;
        [FieldOffset(100)] public uint Nameserver;
    }
}
