// SPDX-License-Identifier: Apache-2.0
using System.Buffers.Binary;

namespace Antmicro.Renode.Peripherals.Fulmine;

/// <summary>A split virtqueue (VIRTIO 1.2, section 2.7). Nothing in guest memory is trusted.</summary>
internal sealed class Virtqueue(GuestMemory memory)
{
    public const uint MaximumSize = 1024;

    public uint Size = MaximumSize;
    public bool Ready;
    public ulong Descriptors;
    public ulong Available;
    public ulong Used;

    public bool HasBuffer => Ready && ReadUInt16(Available + 2) != nextAvailable;

    public bool WantsInterrupt => (ReadUInt16(Available) & NoInterrupt) == 0;

    /// <summary>Consumes the next buffer, and returns its bytes.</summary>
    public byte[] Take(int limit)
    {
        var head = Head();
        using var bytes = new MemoryStream();
        foreach (var (address, length) in Chain(head, writable: false))
        {
            Require(bytes.Length + length <= limit, "a buffer is too long");
            bytes.Write(Read(address, (int)length));
        }
        Complete(head, 0);
        return bytes.ToArray();
    }

    /// <summary>Fills the next buffer. One that is too short stays where it is.</summary>
    public bool TryPut(ReadOnlySpan<byte> data)
    {
        var head = Head();
        var chain = Chain(head, writable: true);
        if (chain.Sum(part => part.Length) < data.Length)
        {
            return false;
        }
        var rest = data;
        foreach (var (address, length) in chain)
        {
            var count = (int)Math.Min(length, rest.Length);
            Write(address, rest[..count]);
            rest = rest[count..];
        }
        Complete(head, (uint)data.Length);
        return true;
    }

    private static void Require(bool condition, string fault)
    {
        if (!condition)
        {
            throw new InvalidDataException(fault);
        }
    }

    private ushort Head()
    {
        Require(Size is > 0 and <= MaximumSize, "the queue's size is out of range");
        var waiting = (ushort)(ReadUInt16(Available + 2) - nextAvailable);
        Require(waiting <= Size, "more buffers are offered than the queue holds");
        return ReadUInt16(Available + 4 + 2 * (nextAvailable % Size));
    }

    private List<(ulong Address, long Length)> Chain(ushort index, bool writable)
    {
        var chain = new List<(ulong, long)>();
        while (true)
        {
            Require(index < Size, "a descriptor's index is out of range");
            Require(chain.Count < Size, "the descriptors form a loop");
            var descriptor = Read(Descriptors + 16ul * index, 16);
            var flags = BitConverter.ToUInt16(descriptor, 12);
            Require((flags & Indirect) == 0, "indirect descriptors were not offered");
            Require((flags & Writable) != 0 == writable, "a descriptor has the wrong direction");
            chain.Add((BitConverter.ToUInt64(descriptor, 0), BitConverter.ToUInt32(descriptor, 8)));
            if ((flags & HasNext) == 0)
            {
                return chain;
            }
            index = BitConverter.ToUInt16(descriptor, 14);
        }
    }

    private void Complete(ushort head, uint written)
    {
        Span<byte> element = stackalloc byte[8];
        BinaryPrimitives.WriteUInt32LittleEndian(element, head);
        BinaryPrimitives.WriteUInt32LittleEndian(element[4..], written);
        Write(Used + 4 + 8 * (nextAvailable % Size), element);
        // Buffers are used in the order offered, so one index serves both rings.
        Write(Used + 2, BitConverter.GetBytes(++nextAvailable));
    }

    private ushort ReadUInt16(ulong address) => BitConverter.ToUInt16(Read(address, 2));

    private byte[] Read(ulong address, int length)
    {
        var bytes = new byte[length];
        Require(memory.TryRead(address, bytes), "an address is outside memory");
        return bytes;
    }

    private void Write(ulong address, ReadOnlySpan<byte> bytes) =>
        Require(memory.TryWriteRam(address, bytes), "an address is outside RAM");

    private ushort nextAvailable;

    private const ushort HasNext = 1;
    private const ushort Writable = 2;
    private const ushort Indirect = 4;
    private const ushort NoInterrupt = 1;
}
