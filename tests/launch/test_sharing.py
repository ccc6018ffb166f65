"""What a run shares with others: its device, its state folder and the user's files."""

import shutil

import pytest

from fulmine.device import Device
from fulmine.launch.link import enrolling_state
from fulmine.launch.options import Options
from fulmine_gateway.identity.registry import Registry
from fulmine_gateway.identity.state import State
from support.cli import fulmine, read_until, refusal, started

QEMU = "--emulator", "qemu"


def test_a_named_state_folder_beats_the_one_in_the_device_file(tmp_path, monkeypatch):
    original, copy = tmp_path / "original", tmp_path / "copy"
    device = Device.from_json(Registry(State(original)).add("a"))
    shutil.copytree(original, copy)
    assert enrolling_state(device, Options(state=copy)).path == copy
    assert enrolling_state(device, Options(state=tmp_path / "memories")).path == original
    monkeypatch.setenv("FULMINE_STATE", str(copy))
    assert enrolling_state(device, Options()).path == copy


@pytest.mark.slow
def test_a_second_run_of_one_device_is_refused(tmp_path):
    state, device = tmp_path / "state", tmp_path / "a.json"
    fulmine("device", "add", "a", "--out", device, "--state", state)
    with started("demo", *QEMU, "--device", device) as first:
        read_until(first, "The gateway has stored")
        second = fulmine("run", "eeg", *QEMU, "--device", device, "--state", "other", cwd=tmp_path)
        assert "another run is using the device a" in second.stderr
        assert second.returncode == 2
        assert first.poll() is None


@pytest.mark.parametrize(
    "line",
    [
        *(f"run eeg {option}" for option in ("--report", "--trace", "--pcap")),
        "run eeg --save-at 1 --save-snapshot",
        "compare --out",
        "ladder --out",
    ],
)
def test_a_result_does_not_replace_a_users_file(tmp_path, line):
    (tmp_path / "notes").write_text("mine")
    assert "--force" in refusal(fulmine(*line.split(), tmp_path / "notes"))
    assert (tmp_path / "notes").read_text() == "mine"


@pytest.mark.slow
def test_results_replace_their_own_kind_and_with_force_any_file(tmp_path):
    (tmp_path / "r").write_text("mine")
    run = "run", "eeg", *QEMU, "--once", "--report", "r", "--trace", "t", "--pcap", "p"
    for line in ((*run, "--force"), run, ("report", "r"), ("report", "r")):
        result = fulmine(*line, cwd=tmp_path)
        assert result.returncode == 0, result.stderr
