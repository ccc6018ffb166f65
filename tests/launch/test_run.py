"""`fulmine run`, through the command line."""

import json
import os
import pty
import signal
import termios
from pathlib import Path

import pytest

from fulmine.launch.log import MAX_BYTES
from support.cli import (
    descendants,
    fulmine,
    read_until,
    refusal,
    started,
    wait_for,
    wait_until_gone,
)
from support.firmware import EMULATORS, build_c

pytestmark = pytest.mark.slow

PROBE = Path(__file__).with_name("probe")
QEMU = "--emulator", "qemu"


@pytest.fixture(scope="module")
def probe():
    return build_c(PROBE)


def task(name):
    return "--set", f"task={name}"


@pytest.mark.parametrize("emulator", EMULATORS)
def test_an_image_in_ram_runs_and_its_failure_is_status_1(assemble, emulator, tmp_path):
    file = tmp_path / "new folder" / "report.json"
    result = fulmine("run", assemble(status=7), "--emulator", emulator, "--report", file)
    assert (result.returncode, result.stdout) == (1, "")
    assert result.stderr.endswith("error: the firmware exited with 7\n")
    report = json.loads(file.read_text())
    assert (report["version"], report["emulator"], report["exit_code"]) == (1, emulator, 7)
    assert {"wall_s", "virtual_s", "cycles", "modelled_s", "energy_uj", "regions"} <= report.keys()


@pytest.mark.parametrize("emulator", EMULATORS)
def test_the_console_goes_both_ways(probe, emulator):
    line = "abcdefghij" * 50
    result = fulmine("run", probe, "--emulator", emulator, *task("shout"), input=f"{line}\n")
    assert (result.returncode, result.stdout) == (0, f"{line.upper()}\n")
    assert "shouting" in result.stderr, "the table names the region"


def test_a_terminal_gets_each_key_at_once_and_is_restored(probe):
    keyboard, terminal = pty.openpty()
    before = termios.tcgetattr(terminal)
    with started(
        "run", probe, *QEMU, *task("shout"), stdin=terminal, prefix=["setsid", "--ctty"]
    ) as run:
        wait_for(lambda: not termios.tcgetattr(terminal)[3] & termios.ICANON, "the console")
        os.write(keyboard, b"a")
        wait_for(lambda: run.stdout.read(1) == "A", "the firmware's echo", pause_s=0)
        os.write(keyboard, b"\x03")
        assert run.wait() == 130
    assert termios.tcgetattr(terminal) == before
    os.close(keyboard)
    os.close(terminal)


def test_a_time_out_is_status_124_and_still_reports(probe, tmp_path):
    file = tmp_path / "report.json"
    result = fulmine("run", probe, *QEMU, *task("hang"), "--timeout", 2, "--report", file)
    assert result.returncode == 124
    assert json.loads(file.read_text())["exit_code"] is None


@pytest.mark.parametrize(
    ("emulator", "number"),
    [("renode", signal.SIGKILL), ("renode", signal.SIGTERM), ("qemu", signal.SIGINT)],
)
def test_a_signal_leaves_no_process_and_no_keys(probe, emulator, number, tmp_path_factory):
    scratch = tmp_path_factory.mktemp("t")
    environment = {**os.environ, "TMPDIR": str(scratch)}
    with started("run", probe, "--emulator", emulator, *task("hang"), env=environment) as run:
        read_until(run, "hanging")
        family = descendants(run)
        assert list(scratch.glob("*/keys.bin"))
        run.send_signal(number)
        assert run.wait() == (-number if number == signal.SIGKILL else 130)
    wait_until_gone(family)
    assert not list(scratch.glob("*/keys.bin"))


def test_a_silent_run_ends_when_its_reader_has_gone(probe, tmp_path):
    file = tmp_path / "report.json"
    with started("run", probe, *QEMU, *task("hang"), "--report", file) as run:
        read_until(run, "hanging")
        family = descendants(run)
        run.stdout.close()
        run.wait(300)
    wait_until_gone(family)
    assert json.loads(file.read_text())["exit_code"] is None


def test_an_emulator_that_dies_is_a_failure(probe):
    with started("run", probe, *QEMU, *task("hang")) as run:
        read_until(run, "hanging")
        next(child for child in descendants(run) if "qemu" in child.name()).kill()
        assert "qemu ended before the firmware did" in read_until(run, "error: ")
        assert run.wait() == 1


def test_flash_and_fram_persist_only_in_a_state_folder(probe, tmp_path):
    state = "--state", tmp_path / "état, 1"
    runs = [fulmine("run", probe, *QEMU, *task("count"), *extra) for extra in (state, state, ())]
    assert [run.stdout for run in runs] == [
        "fram 1 flash 1\n",
        "fram 2 flash 2\n",
        "fram 1 flash 1\n",
    ]


def test_the_device_id_stays_with_the_flash(probe, tmp_path):
    run, state = ("run", probe, *QEMU, *task("identify")), ("--state", tmp_path)
    first, again, other = (fulmine(*run, *extra).stdout for extra in (state, state, ()))
    assert first == again != other
    assert first.endswith(" hidden\n")

    # New keys would silently lose what the node has stored.
    (tmp_path / "nodes/_board/storage-keys.json").write_text('{"disk": "00"}')
    assert "storage-keys.json is damaged; restore it" in refusal(fulmine(*run, *state))


def test_two_runs_cannot_share_a_board(probe, tmp_path):
    with started("run", probe, *QEMU, *task("hang"), "--state", tmp_path) as first:
        read_until(first, "hanging")
        assert "another run" in refusal(fulmine("run", probe, *QEMU, "--state", tmp_path))


def test_a_seed_repeats_the_entropy(probe):
    seeds = (["--seed", 0], ["--seed", 0], ["--seed", 1], [])
    drawn = [fulmine("run", probe, *QEMU, *task("draw"), *seed).stdout for seed in seeds]
    assert drawn[0] == drawn[1]
    assert len(set(drawn)) == 3


def test_misuse_of_a_device_is_shown_but_cannot_flood_the_terminal(probe):
    result = fulmine("run", probe, *QEMU, *task("misuse"))
    messages = [line for line in result.stderr.splitlines() if line.startswith("fulmine: ")]
    assert result.returncode == 0
    assert 0 < len(messages) <= 21


def test_endless_misuse_cannot_fill_the_disk(probe, tmp_path):
    log = tmp_path / "nodes" / "_board" / "emulator.log"
    with started("run", probe, *QEMU, *task("flood"), "--full-speed", "--state", tmp_path) as run:
        read_until(run, "no more messages")
        wait_for(lambda: b"lines were dropped" in log.read_bytes(), "the log to be cut", pause_s=1)
        run.terminate()
        assert run.wait() == 130
    assert log.stat().st_size <= MAX_BYTES
    assert b"\0" not in log.read_bytes(), "the emulator went on writing at its old offset"


def test_an_app_folder_is_rebuilt_when_a_header_outside_it_changes(tmp_path):
    app = tmp_path / "mon appli (é)"
    app.mkdir()
    (app / "main.c").write_text(
        '#include <stdio.h>\n#include "../word.h"\nint main(void) { printf(WORD " %d", N); }\n'
    )
    for word in ("one", "two"):
        (tmp_path / "word.h").write_text(f'#define WORD "{word}"\n')
        assert fulmine("run", ".", *QEMU, "--define", "N=5", cwd=app).stdout == f"{word} 5"

    (tmp_path / "word.h").write_text("#error a slip\n")
    result = fulmine("run", app, *QEMU)
    assert (result.returncode, "a slip" in result.stderr) == (1, True)
    assert "west build" not in result.stderr
    (app / "prj.conf").touch()
    assert "west build" in fulmine("run", app, *QEMU).stderr
