// SPDX-License-Identifier: Apache-2.0
using System.Runtime.InteropServices;

using Antmicro.Renode.Core;
using Antmicro.Renode.Exceptions;
using Antmicro.Renode.Peripherals.Bus;

namespace Antmicro.Renode.Peripherals.Fulmine;

/// <summary>One of the core's register windows, and its interrupt. The behaviour is the core's.</summary>
public class Device : IDoubleWordPeripheral, IKnownSize
{
    public Device(Chip chip, string window)
    {
        this.chip = chip;
        var found = Find(window);
        origin = found.Base;
        Size = found.Size;
        chip.Connect(found.Irq, IRQ);
    }

    public long Size { get; }

    public GPIO IRQ { get; } = new();

    public uint ReadDoubleWord(long offset) => chip.Read(origin + (uint)offset);

    public void WriteDoubleWord(long offset, uint value) => chip.Write(origin + (uint)offset, value);

    /// <summary>The chip resets all of its devices together.</summary>
    public void Reset()
    {
    }

    internal static unsafe NativeCore.Window Find(string name)
    {
        for (var index = 0u; NativeCore.fulmine_chip_window(index) is var window && window != null; index++)
        {
            if (Marshal.PtrToStringUTF8(window->Name) == name)
            {
                return *window;
            }
        }
        throw new ConstructionException($"The core has no window '{name}'");
    }

    private readonly Chip chip;
    private readonly uint origin;
}
