// SPDX-License-Identifier: Apache-2.0
using System.Runtime.Loader;

namespace Fulmine.Host;

/// <summary>
/// Renode as a library. Unlike its own front end, this one ends on an error, opens no port unasked,
/// and starts the Monitor only when a script needs it.
/// </summary>
internal static class Program
{
    private static void Main(string[] arguments)
    {
        var options = new Options(arguments);
        var renode = new AssemblyDependencyResolver(Path.Combine(options["renode"]!, "Renode.dll"));
        var context = AssemblyLoadContext.Default;
        context.Resolving += (_, name) =>
            renode.ResolveAssemblyToPath(name) is { } path ? context.LoadFromAssemblyPath(path) : null;
        context.ResolvingUnmanagedDll += (_, name) =>
            renode.ResolveUnmanagedDllToPath(name) is { } path
                ? System.Runtime.InteropServices.NativeLibrary.Load(path)
                : 0;
        Session.Run(options);
    }
}

/// <summary>Arguments of the form `name=value`. A name may repeat.</summary>
internal sealed class Options(string[] arguments)
{
    public string? this[string name] => All(name).LastOrDefault();

    public IEnumerable<string> All(string name) =>
        arguments.Where(each => each.StartsWith($"{name}=")).Select(each => each[(name.Length + 1)..]);
}
