// SPDX-License-Identifier: Apache-2.0
using System.Net;
using System.Net.Sockets;
using System.Reflection;

using Antmicro.Renode.Core;
using Antmicro.Renode.Peripherals.CPU;
using Antmicro.Renode.Utilities;
using Antmicro.Renode.Utilities.GDB;

namespace Fulmine.Host;

/// <summary>Renode's GDB stub on loopback. Its own server can only listen on every interface.</summary>
internal sealed class GdbServer
{
    public GdbServer(int port)
    {
        listener = new TcpListener(IPAddress.Loopback, port);
        listener.Server.NoDelay = true;
        listener.Start();
    }

    /// <summary>Starts the emulation, with the harts halted, when the first client connects.</summary>
    public void Serve(Machine machine)
    {
        // The stub expects a client to be there already.
        listener.Server.Poll(-1, SelectMode.SelectRead);

        var terminal = new SocketServerProvider(telnetMode: false);
        var harts = machine.SystemBus.GetCPUs().OfType<ICpuSupportingGdb>().OrderBy(hart => hart.MultiprocessingId);
        using var stub = new GdbStub(machine, [.. harts], terminal);
        terminal.ConnectionAccepted += _ => StartOnce();

        const BindingFlags Private = BindingFlags.Instance | BindingFlags.NonPublic;
        var type = typeof(SocketServerProvider);
        type.GetField("server", Private)!.SetValue(terminal, listener.Server);
        type.GetMethod("ListenerThreadBody", Private)!.Invoke(terminal, null);
    }

    private static void StartOnce()
    {
        var emulation = EmulationManager.Instance.CurrentEmulation;
        if (!emulation.IsStarted)
        {
            emulation.StartAll();
        }
    }

    private readonly TcpListener listener;
}
