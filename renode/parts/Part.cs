// SPDX-License-Identifier: Apache-2.0
using System.Runtime.CompilerServices;

using Antmicro.Migrant;
using Antmicro.Migrant.Hooks;
using Antmicro.Renode.Core;
using Antmicro.Renode.Exceptions;
using Antmicro.Renode.Peripherals.Bus;
using Antmicro.Renode.Peripherals.CPU;
using Antmicro.Renode.Peripherals.Timers;
using Antmicro.Renode.Time;

using static Antmicro.Renode.Peripherals.Fulmine.NativeCore;

namespace Antmicro.Renode.Peripherals.Fulmine;

/// <summary>The cipher engine: AES-128 in ECB and XTS, and the Keccak-f[400] sponge.</summary>
public sealed class HWCRYPT(IMachine machine) : Part(machine, "hwcrypt");

/// <summary>The convolution engine: 3x3 and 5x5 filters, with weights of 16, 8 or 4 bits.</summary>
public sealed class HWCE(IMachine machine) : Part(machine, "hwce");

/// <summary>One of the core's engines for any platform: a master on its bus, in its virtual time.</summary>
public abstract partial class Part : IDoubleWordPeripheral, IKnownSize, IDisposable
{
    protected Part(IMachine machine, string engine)
    {
        this.machine = machine;
        this.engine = engine;
        Size = Device.Find(engine).Size;
        timer = new LimitTimer(
            machine.ClockSource, NanosecondsPerSecond, this, "job", workMode: WorkMode.OneShot, eventEnabled: true);
        timer.LimitReached += Expire;
        Open();
    }

    public long Size { get; }

    public GPIO IRQ { get; } = new();

    public uint ReadDoubleWord(long offset) =>
        Access(now => (fulmine_part_read(handle, now, (uint)offset, out var status), status));

    public void WriteDoubleWord(long offset, uint value) => Access(now =>
    {
        fulmine_part_write(handle, now, (uint)offset, value, out var status);
        return (0, status);
    });

    public void Reset() => Locked(() =>
    {
        fulmine_chip_reset(handle);
        Advance();
    });

    public void Dispose()
    {
        machine.ClockSource.ExecuteInLock(Close);
        GC.SuppressFinalize(this);
    }

    private ulong Now => machine.ClockSource.CurrentValue.TotalNanoseconds;

    private uint Access(Func<ulong, (uint Value, PartStatus Status)> access)
    {
        // The time of the chip's own harts is the core's, and not Renode's to read or to skip.
        var cpu = machine.SystemBus.TryGetCurrentCPU(out var current) && current is not Hart ? current as BaseCPU : null;
        cpu?.SyncTime();
        (uint Value, PartStatus Status) result = default;
        Locked(() =>
        {
            result = access(Now);
            Follow(result.Status);
        });
        if (cpu is not null && result.Status.StallNs > 0)
        {
            Stall(cpu, result.Status.StallNs);
        }
        return result.Value;
    }

    /// <summary>Renode's `SkipTime` warns of every time that is not a whole number of instructions.</summary>
    private static void Stall(BaseCPU cpu, ulong nanoseconds)
    {
        SetSkipInstructions(cpu, cpu.SkipInstructions + (nanoseconds * cpu.PerformanceInMips + 999) / 1000);
        (cpu as TranslationCPU)?.RequestReturn();
    }

    [UnsafeAccessor(UnsafeAccessorKind.Method, Name = "set_SkipInstructions")]
    private static extern void SetSkipInstructions(BaseCPU cpu, ulong count);

    private void Expire() => Locked(() =>
    {
        deadline = Never;
        Advance();
    });

    private void Advance()
    {
        fulmine_part_advance(handle, Now, out var status);
        Follow(status);
    }

    private void Follow(PartStatus status)
    {
        if (status.DeadlineNs != deadline)
        {
            deadline = status.DeadlineNs;
            timer.Enabled = false;
            if (deadline != Never)
            {
                timer.Limit = Math.Max(deadline, Now + 1) - Now;
                timer.ResetValue();
                timer.Enabled = true;
            }
        }
        IRQ.Set(status.Irq != 0);
    }

    /// <summary>The timer calls back with the clock's lock held, so a second lock could deadlock.</summary>
    private void Locked(Action action) => machine.ClockSource.ExecuteInLock(() =>
    {
        if (handle != 0)
        {
            action();
        }
    });

    [PreSerialization]
    private void Save()
    {
        snapshot = new byte[fulmine_chip_state_size(handle)];
        fulmine_chip_save(handle, snapshot);
    }

    [PostSerialization]
    private void ForgetSnapshot() => snapshot = null;

    [PostDeserialization]
    private void Restore()
    {
        Open();
        if (!fulmine_chip_load(handle, snapshot!, (nuint)snapshot!.Length))
        {
            Close();
            throw new RecoverableException("the snapshot is damaged, or from another build of Fulmine");
        }
        ForgetSnapshot();
    }

    [Transient]
    private nint handle;
    private byte[]? snapshot;
    private ulong deadline = Never;

    private readonly IMachine machine;
    private readonly string engine;
    private readonly LimitTimer timer;

    private const ulong Never = ulong.MaxValue;
    private const int NanosecondsPerSecond = 1_000_000_000;
}
