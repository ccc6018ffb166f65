// SPDX-License-Identifier: Apache-2.0
using System.Diagnostics.CodeAnalysis;
using System.Net.Sockets;
using System.Runtime.InteropServices;

using Antmicro.Renode.Core;
using Antmicro.Renode.Exceptions;
using Antmicro.Renode.Logging;
using Antmicro.Renode.Peripherals.Fulmine;
using Antmicro.Renode.Peripherals.UART;
using Antmicro.Renode.Time;
using Antmicro.Renode.Utilities;

[assembly: System.Runtime.Versioning.SupportedOSPlatform("linux")]

namespace Fulmine.Host;

/// <summary>One run of the board, from the launcher's options to the process's status.</summary>
internal sealed class Session(Options options)
{
    public static void Run(Options options)
    {
        var session = new Session(options);
        AppDomain.CurrentDomain.UnhandledException += (_, crash) => session.End($"{crash.ExceptionObject}");
        using var stop = PosixSignalRegistration.Create(PosixSignal.SIGTERM, _ => session.End(null));
        try
        {
            session.Start();
        }
        catch (Exception error) when (error is RecoverableException or IOException or SocketException)
        {
            session.End(error.Message);
        }
        Thread.Sleep(Timeout.Infinite);
    }

    private static Emulation Emulation => EmulationManager.Instance.CurrentEmulation;

    private void Start()
    {
        StartRenode();
        if (options["robot"] is { } url)
        {
            RobotServer.Serve(url);
            return;
        }
        var machine = options["load"] is { } snapshot ? Restore(snapshot) : Boot();
        var pacer = Only<Pacer>(machine);
        pacer.FullSpeed = options["full-speed"] is not null;
        if (options["quantum"] is { } quantum)
        {
            pacer.QuantumMicroseconds = uint.Parse(quantum);
        }
        foreach (var forward in options.All("forward").Select(each => each.Split(':')))
        {
            Only<UserNetwork>(machine).Forward(int.Parse(forward[1]), int.Parse(forward[2]), forward[0] == "udp");
        }
        foreach (var script in options.All("script"))
        {
            Scripts.Include(machine, script);
        }
        if (options["gdb"] is { } port)
        {
            debugger = new Debugger(machine, new GdbServer(int.Parse(port)), kill: () => End(null));
        }
        // The launcher takes the console's connection to mean that everything is ready.
        Observe(machine);

        if (options["save"] is { } file)
        {
            SaveAt(TimeInterval.FromSeconds(double.Parse(options["save-at"]!)), file);
        }
        else
        {
            Emulation.StartAll();
        }
    }

    private void StartRenode()
    {
        ConfigurationManager.Initialize(options["config"]);
        EmulationManager.RebuildInstance();
        Logger.AddBackend(new ErrorLog(), "console");
        TypeManager.Instance.ScanFile(typeof(Chip).Assembly.Location);
    }

    private Machine Boot()
    {
        var machine = new Machine();
        Emulation.AddMachine(machine, "fulmine");
        foreach (var platform in options.All("platform"))
        {
            Scripts.LoadPlatform(machine, platform);
        }
        Only<Pacer>(machine).Attach();
        chip = Only<Chip>(machine);
        chip.PowerOn(options["board"]!);
        foreach (var segment in options.All("segment").Select(each => each.Split(':', 2)))
        {
            chip.Load(ulong.Parse(segment[0]), File.ReadAllBytes(segment[1]));
        }
        return machine;
    }

    private Machine Restore(string snapshot)
    {
        try
        {
            EmulationManager.Instance.Load(snapshot);
        }
        catch (Exception)
        {
            throw new RecoverableException($"{snapshot} is damaged, or no snapshot of this build of Fulmine");
        }
        var machine = (Machine)Emulation.Machines.Single();
        chip = Only<Chip>(machine);
        chip.Resume(options["board"]!);
        return machine;
    }

    private void Observe(Machine machine)
    {
        chip!.Ended += End;
        foreach (var hart in machine.GetPeripheralsOfType<Hart>())
        {
            hart.LockedUp += () =>
                End($"hart {hart.MultiprocessingId} cannot execute at {hart.PC}");
        }
        console = new SocketConsole(options["console"]!, (IUART)machine["sysbus.uart"]);
        Only<Pacer>(machine).QuantumEnded += console.Flush;
        if (options["pcap"] is { } file)
        {
            Only<VirtioNet>(machine).Observed += new PacketCapture(file).Write;
        }
    }

    private void SaveAt(TimeInterval time, string file)
    {
        var now = Emulation.MasterTimeSource.ElapsedVirtualTime;
        if (time > now)
        {
            Emulation.RunFor(time - now);
        }
        // It holds the keys. Renode keeps the mode of a file that exists.
        File.WriteAllBytes(file, []);
        File.SetUnixFileMode(file, UnixFileMode.UserRead | UnixFileMode.UserWrite);
        EmulationManager.Instance.Save(file);
        End(null);
    }

    private static T Only<T>(Machine machine) => machine.GetPeripheralsOfType<T>().Single();

    /// <summary>Any thread may end the run, whatever the harts are doing, so nothing is paused.</summary>
    [DoesNotReturn]
    private void End(string? failure)
    {
        lock (ending)
        {
            chip?.Dispose();
            console?.Flush();
            if (chip?.ExitCode >= 0)
            {
                debugger?.ReportExit(chip.ExitCode);
            }
            if (failure is not null)
            {
                Console.Error.WriteLine($"error: {failure}");
            }
            _exit(failure is null ? 0 : 1);
        }
    }

    [DllImport("libc")]
    [DoesNotReturn]
    private static extern void _exit(int status);

    private Chip? chip;
    private Debugger? debugger;
    private SocketConsole? console;
    private readonly object ending = new();
}
