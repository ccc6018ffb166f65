// SPDX-License-Identifier: Apache-2.0
using Antmicro.Renode.Core;
using Antmicro.Renode.Logging;
using Antmicro.Renode.Peripherals.Memory;

namespace Antmicro.Renode.Peripherals.Fulmine;

/// <summary>The chip's memories as bus masters see them. Each memory is a single segment.</summary>
internal sealed class GuestMemory(IMachine machine, MappedMemory[] ram, MappedMemory[] readOnly)
{
    public Hart[] Harts { get; private set; } = [];

    /// <summary>Finds the memories and harts on the bus, and keeps stores out of ROM and flash.</summary>
    public void Attach()
    {
        if (Harts.Length > 0)
        {
            return;
        }
        var bus = machine.SystemBus;
        Harts = [.. bus.GetCPUs().OfType<Hart>().OrderBy(hart => hart.MultiprocessingId)];
        foreach (var memory in ram.Concat(readOnly))
        {
            memory.TouchAllSegments();
            var origin = bus.GetRegistrationPoints(memory).First().Range.StartAddress;
            var region = new Region(memory, origin, IsRam: ram.Contains(memory));
            regions.Add(region);
            if (!region.IsRam)
            {
                Protect(region);
            }
        }
    }

    public bool Contains(ulong address, int length) => Find(address, length) is not null;

    public bool TryRead(ulong address, Span<byte> data)
    {
        var region = Find(address, data.Length);
        region?.Bytes(address, data.Length).CopyTo(data);
        return region is not null;
    }

    public bool TryWriteRam(ulong address, ReadOnlySpan<byte> data)
    {
        var fits = Find(address, data.Length) is { IsRam: true };
        if (fits)
        {
            Write(address, data);
        }
        return fits;
    }

    public void Read(ulong address, Span<byte> data) =>
        Find(address, data.Length)!.Bytes(address, data.Length).CopyTo(data);

    public void Write(ulong address, ReadOnlySpan<byte> data)
    {
        data.CopyTo(Find(address, data.Length)!.Bytes(address, data.Length));
        foreach (var hart in Harts)
        {
            hart.OrderTranslationBlocksInvalidation((nint)address, (nint)address + data.Length);
        }
    }

    /// <summary>Discards what a hart has translated from the chip's RAM, or from an overlay's.</summary>
    public void ForgetCodeInRam(Hart hart)
    {
        var memories = machine.SystemBus.GetRegistrationsForPeripheralType<IMemory>(hart);
        foreach (var each in memories.Where(each => !readOnly.Contains(each.Peripheral)))
        {
            var range = each.RegistrationPoint.Range;
            hart.OrderTranslationBlocksInvalidation((nint)range.StartAddress, (nint)(range.StartAddress + range.Size));
        }
    }

    private Region? Find(ulong address, int length)
    {
        foreach (var region in regions)
        {
            var offset = address - region.Origin;
            if (offset < (ulong)region.Memory.Size && length <= region.Memory.Size - (long)offset)
            {
                return region;
            }
        }
        return null;
    }

    /// <summary>The harts send such stores over the bus, where each is replaced by the old value.</summary>
    private void Protect(Region region)
    {
        var memory = region.Memory;
        foreach (var hart in Harts)
        {
            hart.MapAsRom(region.Origin, (ulong)memory.Size);
        }
        var bus = machine.SystemBus;
        bus.SetHookBeforePeripheralWrite<byte>(memory, (_, at) => Refuse(memory, at, memory.ReadByte(at)));
        bus.SetHookBeforePeripheralWrite<ushort>(memory, (_, at) => Refuse(memory, at, memory.ReadWord(at)));
        bus.SetHookBeforePeripheralWrite<uint>(memory, (_, at) => Refuse(memory, at, memory.ReadDoubleWord(at)));
    }

    private static T Refuse<T>(MappedMemory memory, long offset, T unchanged)
    {
        memory.WarningLog("Ignored a store at offset 0x{0:x}", offset);
        return unchanged;
    }

    private readonly List<Region> regions = [];

    private sealed record Region(MappedMemory Memory, ulong Origin, bool IsRam)
    {
        public unsafe Span<byte> Bytes(ulong address, int length) =>
            new((byte*)Memory.GetSegment(0) + (address - Origin), length);
    }
}
