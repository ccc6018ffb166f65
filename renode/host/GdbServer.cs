// SPDX-License-Identifier: Apache-2.0
using System.Collections.Concurrent;
using System.Net;
using System.Net.Sockets;

using Antmicro.Renode.Utilities.GDB;

namespace Fulmine.Host;

/// <summary>GDB's packets on a loopback port, for one client after another.</summary>
internal sealed class GdbServer
{
    public GdbServer(int port)
    {
        listener = new TcpListener(IPAddress.Loopback, port);
        listener.Start();
        new Thread(Listen) { IsBackground = true, Name = "GDB" }.Start();
    }

    /// <summary>Whether <see cref="Receive"/> would return at once.</summary>
    public bool HasInput => input.Count > 0;

    /// <summary>The next packet or Ctrl-C, or null when the client has gone.</summary>
    public PacketBuilder.Result? Receive() => input.Take();

    public void Send(PacketData data) => Send(new Packet(data).GetCompletePacket());

    private void Send(byte[] bytes) => client?.Send(bytes, SocketFlags.None, out _);

    private void Listen()
    {
        var buffer = new byte[4096];
        while (true)
        {
            client = listener.AcceptSocket();
            client.NoDelay = true;
            var packets = new PacketBuilder();
            try
            {
                while (client.Receive(buffer, SocketFlags.None, out _) is > 0 and var count)
                {
                    Array.ForEach(buffer[..count], each => Take(packets.AppendByte(each)));
                }
            }
            catch (Exception error) when (error is FormatException or ArgumentException)
            {
                // The checksum is no number, so this is no debugger.
                client.Shutdown(SocketShutdown.Both);
            }
            input.Add(null);
        }
    }

    private void Take(PacketBuilder.Result? result)
    {
        if (result is { Interrupt: false })
        {
            Send([(byte)(result.CorruptedPacket ? '-' : '+')]);
        }
        if (result is { CorruptedPacket: false })
        {
            input.Add(result);
        }
    }

    private Socket? client;
    private readonly TcpListener listener;
    private readonly BlockingCollection<PacketBuilder.Result?> input = [];
}
