// SPDX-License-Identifier: Apache-2.0
using Antmicro.Renode.Logging;

namespace Fulmine.Host;

/// <summary>Warnings and errors, on standard error. Firmware in a loop cannot fill the disk.</summary>
internal sealed class ErrorLog : LoggerBackend
{
    public ErrorLog() => SetLogLevel(LogLevel.Warning);

    public override void Log(LogEntry entry)
    {
        if (!ShouldBeLogged(entry) || lines > MostLines)
        {
            return;
        }
        Console.Error.WriteLine(lines++ < MostLines ? Format(entry) : "Further messages are left out");
    }

    /// <summary>The launcher shows the user the lines that are marked as the chip's.</summary>
    private static string Format(LogEntry entry) => entry.ObjectName switch
    {
        "chip" => $"fulmine: {entry.Message}",
        "sysbus" or "flash" or "rom" or "virtio" => $"fulmine: {entry.FullMessage}",
        _ => entry.FullMessage,
    };

    private int lines;

    private const int MostLines = 10_000;
}
