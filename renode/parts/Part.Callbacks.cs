// SPDX-License-Identifier: Apache-2.0
using System.Runtime.InteropServices;

using Antmicro.Migrant;
using Antmicro.Renode.Exceptions;
using Antmicro.Renode.Logging;

namespace Antmicro.Renode.Peripherals.Fulmine;

// The core's `fulmine_part_host`. An exception cannot cross C, so each callback logs it instead.
public abstract unsafe partial class Part
{
    private static void Guarded(nint context, Action<Part> action)
    {
        var part = (Part)GCHandle.FromIntPtr(context).Target!;
        try
        {
            action(part);
        }
        catch (Exception exception)
        {
            part.ErrorLog("{0}", exception.Message);
        }
    }

    [UnmanagedCallersOnly]
    private static byte OnIsMemory(nint context, uint address, uint length)
    {
        var found = false;
        Guarded(context, part => found = part.IsMemory(address, (ulong)address + length));
        return Convert.ToByte(found);
    }

    [UnmanagedCallersOnly]
    private static void OnRead(nint context, uint address, byte* data, uint length) => Guarded(context, part =>
        part.machine.SystemBus.ReadBytes(address, (int)length, onlyMemory: true).CopyTo(new Span<byte>(data, (int)length)));

    [UnmanagedCallersOnly]
    private static void OnWrite(nint context, uint address, byte* data, uint length) => Guarded(context, part =>
        part.machine.SystemBus.WriteBytes(new Span<byte>(data, (int)length).ToArray(), address, onlyMemory: true));

    [UnmanagedCallersOnly]
    private static void OnLog(nint context, NativeCore.LogLevel level, nint message) => Guarded(context, part =>
        part.Log(
            level == NativeCore.LogLevel.HostError ? LogLevel.Error : LogLevel.Warning,
            "{0}",
            Marshal.PtrToStringUTF8(message)));

    /// <summary>A buffer may run on into the next memory, but never into registers, such as the part's own.</summary>
    private bool IsMemory(ulong address, ulong end)
    {
        while (address < end)
        {
            if (machine.SystemBus.WhatIsAt(address) is not { Peripheral: IMemory memory, RegistrationPoint: var place })
            {
                return false;
            }
            // A memory can be registered with an offset, and with a larger range than it fills.
            var filled = place.Range.StartAddress + (ulong)memory.Size - Math.Min(place.Offset, (ulong)memory.Size);
            if (address >= filled)
            {
                return false;
            }
            address = Math.Min(filled - 1, place.Range.EndAddress) + 1;
        }
        return true;
    }

    private void Open()
    {
        context = GCHandle.ToIntPtr(GCHandle.Alloc(this));
        var host = new NativeCore.PartHost
        {
            Context = context,
            IsMemory = &OnIsMemory,
            Read = &OnRead,
            Write = &OnWrite,
            Log = &OnLog,
        };
        handle = NativeCore.fulmine_part_create(&host, engine);
        if (handle == 0)
        {
            Close();
            throw new ConstructionException($"The core could not make {engine}");
        }
    }

    private void Close()
    {
        NativeCore.fulmine_chip_destroy(handle);
        handle = 0;
        if (context != 0)
        {
            GCHandle.FromIntPtr(context).Free();
            context = 0;
        }
    }

    [Transient]
    private nint context;
}
