"""`fulmine demo`, and `run --device`: from a recording to the gateway's API."""

import json
import signal
import urllib.parse
from pathlib import Path

import httpx
import psutil
import pytest

from fulmine.eeg import synthetic
from fulmine.emulators.base import Emulator
from fulmine.launch.demo import served
from fulmine.launch.execute import execute
from fulmine.launch.options import Options
from fulmine.launch.stage import stage
from fulmine_base.cache import cache_path
from fulmine_gateway.identity.registry import Registry
from support.cli import descendants, fulmine, read_until, started, wait_for, wait_until_gone

pytestmark = pytest.mark.slow

QEMU = "--emulator", "qemu"


def counters(url, token, device="node-1"):
    headers = {"Authorization": f"Bearer {token}"}
    response = httpx.get(f"{url}/api/v1/devices/{device}", headers=headers, trust_env=False)
    return response.raise_for_status().json()


def marked(report):
    return {window["t_s"] for window in report["windows"] if window["seizure"]}


def test_a_real_recording_is_stored_whole_with_its_seizure(data, tmp_path):
    recording = data("eeg/chb05_06_seizure.edf")
    result = fulmine("demo", "eeg", "--input", recording, "--once", "--report", "r", cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    report = json.loads((tmp_path / "r").read_text())
    assert (report["emulator"], report["exit_code"]) == ("renode", 0)
    assert [window["t_s"] for window in report["windows"]] == [n / 2 for n in range(1, 362)]
    assert report["frames"] == {"sent": 362, "stored": 362, "rejected": 0}
    seizure = {n / 2 for n in range(2 * 37, 2 * 152 + 1)}
    assert len(marked(report) & seizure) > 0.9 * len(marked(report) | seizure)

    regions = report["regions"]
    assert {"pca", "dwt", "svm", "xts", "system", "idle"} <= regions.keys()
    assert sum(region["cycles"] for region in regions.values()) == report["cycles"]
    energy = sum(region["energy_uj"] for region in regions.values())
    assert energy == pytest.approx(report["energy_uj"])


def test_two_demos_run_at_once_and_leave_nothing_behind():
    with started("demo", *QEMU) as first, started("demo", *QEMU) as second:
        links = [read_until(demo, "Dashboard: ").split()[1] for demo in (first, second)]
        assert links[0] != links[1]
        for demo, link in zip((first, second), map(urllib.parse.urlsplit, links), strict=True):
            read_until(demo, "The gateway has stored")
            token = urllib.parse.parse_qs(link.query)["token"][0]
            assert counters(f"http://{link.netloc}", token)["stored"] > 1
        family = descendants(first) + descendants(second)
        assert sum(process.name() == "mosquitto" for process in family) == 2
        first.send_signal(signal.SIGINT)
        second.kill()
        assert first.wait() == 0
    wait_until_gone(family)


def test_runs_join_the_stack_that_enrolled_their_device(tmp_path):
    state, device, file = tmp_path / "state", tmp_path / "bed-4.json", tmp_path / "report.json"
    assert fulmine("device", "add", "bed-4", "--out", device, "--state", state).returncode == 0
    run = "run", "eeg", *QEMU, "--once", "--device", device, "--report", file
    windows = 2 * synthetic.DURATION_S - 1
    with started("serve", "--state", state):
        wait_for((state / "endpoints.json").exists, "the stack")
        endpoints = json.loads((state / "endpoints.json").read_text())
        assert fulmine(*run, "--broker", f"localhost:{endpoints['mqtt_port']}").returncode == 0
        assert fulmine(*run).returncode == 0
        stored = counters(endpoints["http_url"], endpoints["token"], "bed-4")["stored"]
    report = json.loads(file.read_text())
    assert stored == 2 * report["frames"]["stored"], "a report counts its own run alone"
    assert len(report["windows"]) == windows
    assert sum(synthetic.SEIZURE_S) / 2 in marked(report)


def test_a_demo_fails_if_its_firmware_sends_nothing(assemble):
    result = fulmine("demo", *QEMU, "--once", "--firmware", assemble())
    assert (result.returncode, "only 0 of" in result.stderr) == (1, True)


def test_the_benchmark_gives_its_rows():
    result = fulmine("bench", "eeg-qemu", "eeg-qemu-total", "--quick", "--json")
    after_start_up, total = json.loads(result.stdout)
    assert (total["name"], total["peer"], total["peer_name"]) == ("eeg-qemu-total", 1, "real time")
    assert 0 < total["ours"] == total["ratio"] < after_start_up["ratio"]


def test_a_revoked_node_is_enrolled_again_with_new_keys(state):
    revoked = Registry(state).add("node-1")
    Registry(state).revoke("node-1")
    with served(Options(state=state.path)):
        assert Registry(state).device_file("node-1")["xts_key"] != revoked["xts_key"]


def test_the_broker_is_our_own_and_not_the_systems(tmp_path):
    with served(Options(state=tmp_path / "state")) as link:
        brokers = [p for p in psutil.Process().children(recursive=True) if p.name() == "mosquitto"]
        assert any(Path(broker.exe()).is_relative_to(cache_path().resolve()) for broker in brokers)
        with stage(
            Options(emulator=Emulator.QEMU, full_speed=True, timeout=600), Path("eeg")
        ) as staged:
            outcome = execute(staged, link, output=print)
        endpoints = link.state.endpoints()
        assert counters(endpoints.http_url, endpoints.token)["stored"] == outcome.sent > 1
