"""The EEG sample on both emulators, through a real broker and gateway.

FULMINE_EEG_FIRMWARE names another image to compare, such as the Zephyr port's.
"""

import os
import struct
from dataclasses import dataclass
from pathlib import Path

import pytest

from fulmine import demos
from fulmine.emulators.base import Emulator
from fulmine.launch.demo import served
from fulmine.launch.execute import execute
from fulmine.launch.options import Options
from fulmine.launch.report import deliveries_of
from fulmine.launch.stage import stage
from support import eeg

pytestmark = pytest.mark.slow

# Into the seizure, so that both decisions are among the payloads.
START_S, END_S, WINDOWS = 32, 48, 31


@dataclass
class Result:
    payloads: list[bytes]
    regions: dict
    traffic: list[dict]
    capture: bytes
    broker_port: int


@pytest.fixture(scope="module")
def results(data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("parity")
    recording = eeg.cut_chb05(data(eeg.CHB05), folder / "piece.edf", START_S, END_S)
    firmware, demo = Path(os.environ.get("FULMINE_EEG_FIRMWARE", "eeg")), demos.demo("eeg")
    found = {}
    with served(Options(state=folder / "state")) as link:
        for emulator in Emulator:
            pcap = folder / f"{emulator} traffic,1.pcap"
            options = Options(
                emulator=emulator, input=recording, full_speed=True, pcap=pcap, timeout=600
            )
            with deliveries_of(link) as deliveries, stage(options, firmware, demo) as staged:
                outcome = execute(staged, link, output=print)
                assert outcome.exit_code == 0
                payloads = list(deliveries.payloads(demo.FRAME_KIND))
            regions, traffic = outcome.ledger["regions"], outcome.ledger["history"]["traffic"]
            found[emulator] = Result(payloads, regions, traffic, pcap.read_bytes(), link.port)
    return found


def tcp_segments(capture):
    """(source port, destination port, data) of each, from a pcap file of Ethernet frames."""
    magic, *_, link_type = struct.unpack_from("<IHHiIII", capture)
    assert (magic, link_type) == (0xA1B2C3D4, 1)
    position = 24
    while position < len(capture):
        (length,) = struct.unpack_from("<I", capture, position + 8)
        frame = capture[position + 16 :][:length]
        assert len(frame) == length
        position += 16 + length
        if frame[12:14] == b"\x08\x00" and frame[23] == 6:
            packet = frame[14:][: int.from_bytes(frame[16:18])]
            segment = packet[packet[0] % 16 * 4 :]
            yield *struct.unpack_from(">HH", segment), segment[segment[12] // 16 * 4 :]


def test_the_plain_payloads_are_identical(results):
    assert len(results["qemu"].payloads) == WINDOWS
    assert results["qemu"].payloads == results["renode"].payloads


@pytest.mark.parametrize("region", ["pca", "dwt", "svm", "xts"])
def test_a_compute_region_costs_the_same_cycles(results, region):
    qemu, renode = (results[name].regions[region]["cycles"] for name in ("qemu", "renode"))
    print(f"{region}: {qemu} cycles on QEMU, {renode} on Renode")
    assert qemu > 0
    assert qemu == pytest.approx(renode, rel=0.01)


def test_the_capture_holds_both_sides_of_the_tls_session(results, emulator):
    result = results[emulator]
    segments = list(tcp_segments(result.capture))
    sent = b"".join(data for _, port, data in segments if port == result.broker_port)
    received = b"".join(data for port, _, data in segments if port == result.broker_port)
    assert sent[:2] == received[:2] == b"\x16\x03", "a TLS handshake record"
    assert len(sent) > sum(map(len, result.payloads))
    assert b"fulmine/" not in sent


def test_the_report_counts_the_bytes_of_the_capture(results, emulator):
    result = results[emulator]
    frames = sum(step["frames"] for step in result.traffic)
    counted = sum(step["bytes_sent"] + step["bytes_received"] for step in result.traffic)
    # The capture has a header of its own and one for each frame, and goes on after the exit.
    assert counted == pytest.approx(len(result.capture) - 24 - 16 * frames, abs=600)
