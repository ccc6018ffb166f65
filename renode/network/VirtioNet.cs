// SPDX-License-Identifier: Apache-2.0
using Antmicro.Migrant;
using Antmicro.Renode.Core;
using Antmicro.Renode.Core.Structure;
using Antmicro.Renode.Logging;
using Antmicro.Renode.Network;
using Antmicro.Renode.Peripherals.Bus;
using Antmicro.Renode.Peripherals.Network;

namespace Antmicro.Renode.Peripherals.Fulmine;

/// <summary>A network card on the modern MMIO transport (VIRTIO 1.2, sections 4.2 and 5.1).</summary>
public sealed class VirtioNet : IDoubleWordPeripheral, IKnownSize, IMACInterface
{
    public VirtioNet(Chip chip)
    {
        memory = chip.Memory;
        Reset();
    }

    public event Action<EthernetFrame>? FrameReady;

    /// <summary>A frame that the guest sent, unparsed and without a checksum.</summary>
    internal event Action<byte[]>? Sent;

    /// <summary>Every frame, in either direction.</summary>
    [field: Transient]
    internal event Action<byte[]>? Observed;

    public GPIO IRQ { get; } = new();

    public long Size => 0x200;

    public MACAddress MAC { get; set; } = MACAddress.Parse("52:54:00:12:34:56");

    public void Reset()
    {
        lock (backlog)
        {
            queues = [new(memory), new(memory)];
            backlog.Clear();
            status = deviceFeaturesWord = driverFeaturesWord = queueNumber = 0;
            driverFeatures = 0;
            SetInterrupts(0);
        }
    }

    public uint ReadDoubleWord(long offset) => (Register)offset switch
    {
        Register.MagicValue => 0x74726976,
        Register.Version => 2,
        Register.DeviceID => 1,
        Register.DeviceFeatures => Word(Features, deviceFeaturesWord),
        Register.QueueNumMax => Selected is null ? 0 : Virtqueue.MaximumSize,
        Register.QueueReady => Selected is { Ready: true } ? 1u : 0,
        Register.InterruptStatus => interrupts,
        Register.Status => status,
        Register.MacLow => BitConverter.ToUInt32(MAC.Bytes),
        Register.MacHighAndLink => BitConverter.ToUInt16(MAC.Bytes, 4) | (LinkUp << 16),
        _ => 0,
    };

    public void WriteDoubleWord(long offset, uint value)
    {
        lock (backlog)
        {
            Write((Register)offset, value);
        }
    }

    public void ReceiveFrame(EthernetFrame frame) => Receive(frame.UnderlyingPacket.Bytes);

    internal void Receive(byte[] frame)
    {
        lock (backlog)
        {
            Observed?.Invoke(frame);
            if (IsRunning && backlog.Count < BacklogLimit)
            {
                backlog.Enqueue(frame);
                Serve(Deliver);
            }
        }
    }

    private static uint Word(ulong value, uint index) =>
        index < 2 ? (uint)(value >> (32 * (int)index)) : 0;

    private static void SetWord(ref ulong target, uint index, uint value)
    {
        if (index < 2)
        {
            var shift = 32 * (int)index;
            target = (target & ~(0xFFFFFFFFul << shift)) | ((ulong)value << shift);
        }
    }

    private void Write(Register register, uint value)
    {
        var queue = Selected;
        var word = (uint)register / 4 % 2;
        switch (register)
        {
            case Register.DeviceFeaturesSel:
                deviceFeaturesWord = value;
                break;
            case Register.DriverFeatures:
                SetWord(ref driverFeatures, driverFeaturesWord, value);
                break;
            case Register.DriverFeaturesSel:
                driverFeaturesWord = value;
                break;
            case Register.QueueSel:
                queueNumber = value;
                break;
            case Register.QueueNum when queue is not null:
                queue.Size = value;
                break;
            case Register.QueueReady when queue is not null:
                queue.Ready = value != 0;
                break;
            case Register.QueueDescLow or Register.QueueDescHigh when queue is not null:
                SetWord(ref queue.Descriptors, word, value);
                break;
            case Register.QueueDriverLow or Register.QueueDriverHigh when queue is not null:
                SetWord(ref queue.Available, word, value);
                break;
            case Register.QueueDeviceLow or Register.QueueDeviceHigh when queue is not null:
                SetWord(ref queue.Used, word, value);
                break;
            case Register.QueueNotify when value < queues.Length:
                Serve(value == ReceiveQueue ? Deliver : Transmit);
                break;
            case Register.InterruptACK:
                SetInterrupts(interrupts & ~value);
                break;
            case Register.Status when value == 0:
                Reset();
                break;
            case Register.Status:
                var agreed = (driverFeatures & ~Features) == 0;
                status = (status & NeedsReset) | (agreed ? value : value & ~FeaturesOk);
                break;
            default:
                this.LogUnhandledWrite((long)register, value);
                break;
        }
    }

    private void Serve(Action work)
    {
        try
        {
            if (IsRunning)
            {
                work();
            }
        }
        catch (InvalidDataException fault)
        {
            this.WarningLog("Stopped until it is reset: {0}", fault.Message);
            status |= NeedsReset;
            SetInterrupts(interrupts | ConfigurationChanged);
        }
    }

    private void Transmit()
    {
        var queue = queues[TransmitQueue];
        // Bounded, because rings that overlap can offer a buffer for each one that is used.
        for (var i = 0; i < Virtqueue.MaximumSize && IsRunning && queue.HasBuffer; i++)
        {
            var packet = queue.Take(HeaderSize + LongestFrame);
            Announce(queue);
            if (packet.Length >= HeaderSize + ShortestFrame)
            {
                Send(packet[HeaderSize..]);
            }
        }
    }

    private void Send(byte[] frame)
    {
        Observed?.Invoke(frame);
        Sent?.Invoke(frame);
        if (FrameReady is not null && EthernetFrame.TryCreateEthernetFrame(frame, true, out var parsed))
        {
            FrameReady(parsed);
        }
    }

    private void Deliver()
    {
        var queue = queues[ReceiveQueue];
        while (backlog.Count > 0 && queue.HasBuffer)
        {
            if (queue.TryPut([.. ReceiveHeader, .. backlog.Dequeue()]))
            {
                Announce(queue);
            }
        }
    }

    private void Announce(Virtqueue queue)
    {
        if (queue.WantsInterrupt)
        {
            SetInterrupts(interrupts | BufferUsed);
        }
    }

    private void SetInterrupts(uint value)
    {
        interrupts = value;
        IRQ.Set(value != 0);
    }

    private Virtqueue? Selected => queueNumber < queues.Length ? queues[queueNumber] : null;

    private bool IsRunning => (status & (DriverOk | NeedsReset)) == DriverOk;

    /// <summary>No offloads, and `num_buffers` is 1.</summary>
    private static ReadOnlySpan<byte> ReceiveHeader => [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0];

    private Virtqueue[] queues = [];
    private uint status;
    private uint interrupts;
    private uint queueNumber;
    private uint deviceFeaturesWord;
    private uint driverFeaturesWord;
    private ulong driverFeatures;

    private readonly GuestMemory memory;
    private readonly Queue<byte[]> backlog = new();

    private const int ReceiveQueue = 0;
    private const int TransmitQueue = 1;
    private const int HeaderSize = 12;
    private const int ShortestFrame = 14;
    private const int LongestFrame = 65535;
    private const int BacklogLimit = 1024;

    private const ulong HasMac = 1ul << 5;
    private const ulong HasLinkStatus = 1ul << 16;
    private const ulong Version1 = 1ul << 32;
    private const ulong Features = HasMac | HasLinkStatus | Version1;

    private const uint DriverOk = 4;
    private const uint FeaturesOk = 8;
    private const uint NeedsReset = 64;
    private const uint BufferUsed = 1;
    private const uint ConfigurationChanged = 2;
    private const uint LinkUp = 1;

    private enum Register : long
    {
        MagicValue = 0x00,
        Version = 0x04,
        DeviceID = 0x08,
        DeviceFeatures = 0x10,
        DeviceFeaturesSel = 0x14,
        DriverFeatures = 0x20,
        DriverFeaturesSel = 0x24,
        QueueSel = 0x30,
        QueueNumMax = 0x34,
        QueueNum = 0x38,
        QueueReady = 0x44,
        QueueNotify = 0x50,
        InterruptStatus = 0x60,
        InterruptACK = 0x64,
        Status = 0x70,
        QueueDescLow = 0x80,
        QueueDescHigh = 0x84,
        QueueDriverLow = 0x90,
        QueueDriverHigh = 0x94,
        QueueDeviceLow = 0xA0,
        QueueDeviceHigh = 0xA4,
        MacLow = 0x100,
        MacHighAndLink = 0x104,
    }
}
