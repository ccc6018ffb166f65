// SPDX-License-Identifier: Apache-2.0
namespace Fulmine.Host;

/// <summary>Ethernet frames in the pcap format, with the host's time.</summary>
internal sealed class PacketCapture
{
    public PacketCapture(string path)
    {
        file = new BinaryWriter(File.Create(path));
        WriteWords(Magic, Version, 0, 0, LongestFrame, Ethernet);
        file.Flush();
    }

    public void Write(byte[] frame)
    {
        var time = DateTime.UtcNow - DateTime.UnixEpoch;
        var microseconds = time.Ticks % TimeSpan.TicksPerSecond / TimeSpan.TicksPerMicrosecond;
        WriteWords((uint)time.TotalSeconds, (uint)microseconds, (uint)frame.Length, (uint)frame.Length);
        file.Write(frame);
        file.Flush();
    }

    private void WriteWords(params uint[] words) => Array.ForEach(words, file.Write);

    private readonly BinaryWriter file;

    private const uint Magic = 0xA1B2C3D4;
    private const uint Version = 2 | (4 << 16);
    private const uint LongestFrame = 65535;
    private const uint Ethernet = 1;
}
