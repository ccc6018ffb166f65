// SPDX-License-Identifier: Apache-2.0
using System.Diagnostics;

using Antmicro.Migrant;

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
        card.Sent += Forward;
    }

    /// <summary>Host time since a frame last passed.</summary>
    internal TimeSpan Silence => slirp is null ? TimeSpan.MaxValue : Stopwatch.GetElapsedTime(lastFrame);

    public void Reset()
    {
        slirp?.Dispose();
        slirp = null;
    }

    public void Dispose() => Reset();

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

    private void Forward(byte[] frame)
    {
        slirp ??= new Slirp();
        lastFrame = Stopwatch.GetTimestamp();
        slirp.Input(frame);
        Deliver(slirp);
    }

    private void Deliver(Slirp source)
    {
        while (source.Output.TryDequeue(out var frame))
        {
            lastFrame = Stopwatch.GetTimestamp();
            card.Receive(frame);
        }
    }

    [Transient]
    private Slirp? slirp;
    private long lastFrame;
    private readonly VirtioNet card;
}
