// SPDX-License-Identifier: Apache-2.0
using Antmicro.Migrant;
using Antmicro.Renode.Exceptions;

namespace Antmicro.Renode.Peripherals.Fulmine;

/// <summary>
/// Connects the network card to the host's sockets, without root or a TAP device. It has no thread:
/// the <see cref="Pacer"/> polls it. A snapshot holds no connection, so the guest's are refused
/// after a restore, and it makes new ones.
/// </summary>
public sealed class UserNetwork : IPeripheral, IDisposable
{
    public UserNetwork(VirtioNet card)
    {
        this.card = card;
        card.Sent += Send;
    }

    /// <summary>A frame has left the board (true) or reached it.</summary>
    internal event Action<byte[], bool>? Passed;

    /// <summary>Leads a port on 127.0.0.1 to one of the board's. A snapshot does not keep it.</summary>
    public void Forward(int hostPort, int guestPort, bool udp = false)
    {
        slirp ??= new Slirp();
        if (!slirp.Forward(udp, hostPort, guestPort))
        {
            throw new RecoverableException($"cannot listen on port {hostPort}");
        }
        forwards = true;
    }

    /// <summary>The host's sockets end with the board's, unless some of them listen for it.</summary>
    public void Reset()
    {
        if (!forwards)
        {
            Dispose();
        }
    }

    public void Dispose()
    {
        slirp?.Dispose();
        slirp = null;
    }

    /// <summary>Delivers what has arrived. Waits up to `timeout` if nothing has.</summary>
    internal void Poll(TimeSpan timeout)
    {
        var milliseconds = (int)Math.Ceiling(timeout.TotalMilliseconds);
        if (slirp is not null)
        {
            slirp.Poll((uint)milliseconds);
            Deliver(slirp);
        }
        else if (milliseconds > 0)
        {
            Thread.Sleep(milliseconds);
        }
    }

    private void Send(byte[] frame)
    {
        slirp ??= new Slirp();
        Passed?.Invoke(frame, true);
        slirp.Input(frame);
        Deliver(slirp);
    }

    private void Deliver(Slirp source)
    {
        while (source.Output.TryDequeue(out var frame))
        {
            Passed?.Invoke(frame, false);
            card.Receive(frame);
        }
    }

    [Transient]
    private Slirp? slirp;
    [Transient]
    private bool forwards;
    private readonly VirtioNet card;
}
