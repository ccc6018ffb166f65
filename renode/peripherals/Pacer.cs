// SPDX-License-Identifier: Apache-2.0
using System.Diagnostics;

using Antmicro.Migrant;
using Antmicro.Renode.Core;
using Antmicro.Renode.Time;

namespace Antmicro.Renode.Peripherals.Fulmine;

/// <summary>
/// Chooses each quantum, and waits for the wall clock and the network between two of them.
/// Every quantum costs the host eight thread switches, so it is short only while a hart is awake.
/// </summary>
public sealed class Pacer(IMachine machine, UserNetwork network) : IPeripheral
{
    /// <summary>Between two quanta, when no hart runs.</summary>
    [field: Transient]
    internal event Action? QuantumEnded;

    /// <summary>The quantum while a hart is awake. A fork and join takes about one.</summary>
    public uint QuantumMicroseconds { get; set; } = 1000;

    /// <summary>Skip idle time, and do not wait for the wall clock.</summary>
    public bool FullSpeed { get; set; }

    /// <summary>Takes over the emulation's time. Call it once, after the platform is loaded.</summary>
    public void Attach()
    {
        harts = [.. machine.SystemBus.GetCPUs().OfType<Hart>()];
        Source.ExecuteInSerial = true;
        Source.AdvanceImmediately = true;
        Source.Quantum = Busy;
        Source.SinksReportedHook += Pace;
        // Timers follow the hart that is furthest behind. Hart 0 takes the interrupts, so it goes
        // last in each quantum: then they reach it at the exact instruction.
        Source.RegisterSink(harts.Single(hart => hart.MultiprocessingId == 0));
    }

    public void Reset()
    {
    }

    private void Pace()
    {
        if (Source.ElapsedVirtualTime != Source.NearestSyncPoint)
        {
            return;
        }
        QuantumEnded?.Invoke();
        network.Poll(TimeSpan.Zero);
        Source.Quantum = AllAsleep() ? Idle() : Work();
    }

    private TimeInterval Work()
    {
        while (!FullSpeed && Lead() is { Ticks: > 0 } lead)
        {
            network.Poll(lead);
        }
        return Busy;
    }

    private TimeInterval Idle()
    {
        var untilTimer = ((BaseClockSource)machine.ClockSource).NearestLimitIn;
        // A peer answers in host time. Skipping ahead of it would fire the guest's time-outs.
        if (FullSpeed && network.Silence > ReplyTime && untilTimer != TimeInterval.Maximal)
        {
            return Whole(TimeInterval.Min(untilTimer, LongestSkip));
        }
        if (FullSpeed)
        {
            origin = null;
        }
        var wanted = TimeInterval.Min(untilTimer, LongestWait).ToTimeSpan();
        while (AllAsleep() && wanted + Lead() is { Ticks: > 0 } left)
        {
            network.Poll(left);
        }
        return Whole(TimeInterval.FromTimeSpan(TimeSpan.FromTicks(Math.Clamp(-Lead().Ticks, 0, wanted.Ticks))));
    }

    /// <summary>How far virtual time is ahead of the wall clock.</summary>
    private TimeSpan Lead()
    {
        var difference = Source.ElapsedVirtualTime.ToTimeSpan() - Stopwatch.GetElapsedTime(0);
        // Time lost to a pause or a slow host is not made up in one rush.
        if (origin is null || difference - origin < -LongestLag)
        {
            origin = difference;
        }
        return difference - origin.Value;
    }

    /// <summary>Rounds up to a microsecond, which is a whole number of instructions.</summary>
    private static TimeInterval Whole(TimeInterval time) =>
        TimeInterval.FromMicroseconds(time.TotalNanoseconds / 1000 + 1);

    private bool AllAsleep() => Array.TrueForAll(harts, hart => hart.IsAsleep);

    private TimeSourceBase Source => machine.LocalTimeSource;

    private TimeInterval Busy => TimeInterval.FromMicroseconds(QuantumMicroseconds);

    [Transient]
    private TimeSpan? origin;
    private Hart[] harts = [];

    // Console input and a request to pause wait for the end of the quantum.
    private static readonly TimeInterval LongestWait = TimeInterval.FromMilliseconds(25);
    private static readonly TimeInterval LongestSkip = TimeInterval.FromMilliseconds(100);
    private static readonly TimeSpan ReplyTime = TimeSpan.FromSeconds(2);
    private static readonly TimeSpan LongestLag = TimeSpan.FromSeconds(1);
}
