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
        Console.Error.WriteLine(lines++ < MostLines ? entry.FullMessage : "Further messages are left out");
    }

    private int lines;

    private const int MostLines = 10_000;
}
