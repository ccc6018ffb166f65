// SPDX-License-Identifier: Apache-2.0
using System.Reflection;

using Antmicro.Renode.Core;
using Antmicro.Renode.Exceptions;
using Antmicro.Renode.PlatformDescription;
using Antmicro.Renode.PlatformDescription.Syntax;
using Antmicro.Renode.PlatformDescription.UserInterface;
using Antmicro.Renode.UserInterface;
using Antmicro.Renode.Utilities;

using Monitor = Antmicro.Renode.UserInterface.Monitor;

namespace Fulmine.Host;

/// <summary>Platform files and Monitor scripts. A command that fails is an exception.</summary>
internal static class Scripts
{
    /// <summary>Made on first use, because its Python engine takes seconds to start.</summary>
    public static Monitor Monitor => monitor ??= StartMonitor();

    /// <summary>Where Renode looks up its singletons.</summary>
    public static ObjectCreator.Context Context { get; } = ObjectCreator.Instance.OpenContext();

    public static void LoadPlatform(Machine machine, string file)
    {
        var resolver = new PlatformDescriptionMachineExtensions.UsingResolver(
            [Path.GetDirectoryName(file)!, Environment.CurrentDirectory]);
        new CreationDriver(machine, resolver, new LazyHandler(machine)).ProcessFile(file);
    }

    public static void Include(Machine machine, string file)
    {
        Monitor.Machine = machine;
        Check(Monitor.TryExecuteScript(file));
    }

    private static Monitor StartMonitor()
    {
        // Python finds its library beside the entry assembly.
        Assembly.SetEntryAssembly(typeof(CreationDriver).Assembly);
        var created = new Monitor { Interaction = Output };
        Context.RegisterSurrogate(typeof(Monitor), created);
        return created;
    }

    private static void Check(bool succeeded = true)
    {
        if (!succeeded || Output.HasError)
        {
            throw new RecoverableException(Output.GetError());
        }
    }

    private static Monitor? monitor;
    private static readonly CommandInteractionEater Output = new();

    /// <summary>The `init` and `reset` sections of a platform file.</summary>
    private sealed class LazyHandler(Machine machine) : IScriptHandler
    {
        public bool ValidateIsEntry(IScriptable scriptable, string sectionName, out string message) =>
            Handler.ValidateIsEntry(scriptable, sectionName, out message);

        public void RegisterReset(IScriptable scriptable, IEnumerable<string> statements, Action<string> onError) =>
            Handler.RegisterReset(scriptable, statements, onError);

        public void Execute(IScriptable scriptable, IEnumerable<string> statements, Action<string> onError)
        {
            if (statements.Any())
            {
                Handler.Execute(scriptable, statements, onError);
                Check();
            }
        }

        public IDisposable PushDirectory(string directory) =>
            monitor?.PushDirectory(directory) ?? new DisposableWrapper();

        private MonitorScriptHandler Handler
        {
            get
            {
                Monitor.Machine = machine;
                return new(machine, Monitor);
            }
        }
    }
}
