// SPDX-License-Identifier: Apache-2.0
using System.Net;
using System.Reflection;

using Antmicro.Renode.Logging;
using Antmicro.Renode.Logging.Backends;
using Antmicro.Renode.RobotFramework;

using CookComputing.XmlRpc;

namespace Fulmine.Host;

/// <summary>Renode's Robot keywords on loopback. Its own server can only listen on every interface.</summary>
internal static class RobotServer
{
    /// <summary>Serves at `url` until the process ends. Prints a line once it listens.</summary>
    public static void Serve(string url)
    {
        _ = Scripts.Monitor;
        Logger.AddBackend(new MemoryBackend(), "memory");
        var engine = new RobotFrameworkEngine();
        Scripts.Context.RegisterSurrogate(typeof(RobotFrameworkEngine), engine);
        var server = engine.GetType().GetField("server", BindingFlags.Instance | BindingFlags.NonPublic)!.GetValue(engine)!;
        var keywords = (XmlRpcListenerService)server.GetType().GetProperty("Processor")!.GetValue(server)!;

        var listener = new HttpListener { Prefixes = { url } };
        listener.Start();
        Console.WriteLine("listening");
        while (true)
        {
            keywords.ProcessRequest(listener.GetContext());
        }
    }
}
