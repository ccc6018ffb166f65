"""Each kind of bug ends in one report, the same on both emulators. Right programs get none."""

import functools
import json
import re
import subprocess
from pathlib import Path

import pytest

from support.cli import fulmine, read_until, started
from support.firmware import EMULATORS, build_c, run_c

pytestmark = pytest.mark.slow

BUGS = Path(__file__).with_name("bugs")

# The kind, the hart, the innermost functions, and part of the message.
FAULTS = {
    "store": ("access", 0, "poke store main", "a store to 0x00000006"),
    "load": ("access", 0, "load main", "a load from 0x1c030000"),
    "jump": ("access", 0, "jump main", "a jump"),
    "atomic": ("misaligned", 0, "atomic main", "a store to 0x1c"),
    "illegal": ("illegal-instruction", 0, "illegal main", "no such instruction"),
    "no_handler": ("access", 0, "no_handler main", "cannot execute its trap handler"),
    "worker": ("breakpoint", 3, "break_on_last", "ebreak"),
    "recursion": ("stack-overflow", 0, "descend descend", "has 12288 bytes"),
    "leap": ("stack-overflow", 0, "leap main", "has 12288 bytes"),
    "worker_array": ("stack-overflow", 2, "take", "at 0x10000400 has 1024 bytes"),
    "borrowed": ("stack-overflow", 0, "take", "has 1024 bytes"),
    "early_read": ("race", 0, "early_read main", "of dma, which writes"),
    "early_write": ("race", 0, "early_write main", "of hwcrypt, which reads"),
    "early_flash": ("race", 0, "early_flash main", "of flash_dma, which writes"),
    "early_worker": ("race", 3, "peek_on_last", "of hwce, which writes"),
    "lost": ("race", 0, "lost main", "deep sleep has lost"),
}
# Renode takes seconds to start, so it runs one program for each way in which a fault is found.
ON_BOTH = ["store", "atomic", "no_handler", "worker", "leap", "barrier", "early_worker"]


@pytest.fixture(scope="module")
def image():
    return build_c(BUGS)


@pytest.fixture(scope="module")
def run(image):
    @functools.cache
    def run(program, emulator="qemu"):
        return run_c(image, emulator, settings=[f"program={program}"])

    return run


def marked(program):
    (place,) = (
        (file.name, number)
        for file in BUGS.glob("*.c")
        for number, line in enumerate(file.read_text().splitlines(), 1)
        if re.search(rf"/\* (\w+, )?{program}(, \w+)? \*/", line)
    )
    return place


def functions(place):
    return [frame["function"] for frame in place["backtrace"] if frame["function"]]


@pytest.mark.parametrize("program", FAULTS)
def test_a_bug_is_named_with_its_line(program, run):
    kind, hart, calls, message = FAULTS[program]
    fault = run(program).ledger["fault"]
    assert (fault["kind"], fault["hart"], fault["function"]) == (kind, hart, calls.split()[0])
    assert (Path(fault["file"]).name, fault["line"]) == marked(program)
    assert " ".join(functions(fault)).startswith(calls)
    assert message in fault["message"]


@pytest.mark.parametrize("program", ON_BOTH)
def test_both_emulators_give_the_same_report(program, run):
    first, second = (run(program, emulator) for emulator in EMULATORS)
    assert first.ledger["fault"] is not None
    for key in ("fault", "harts", "exit_code"):
        assert first.ledger.get(key) == second.ledger.get(key)
    assert first.console == second.console


@pytest.mark.parametrize("program", ["store", "barrier"])
def test_frames_are_those_of_binutils(program, run, image):
    fault = run(program).ledger["fault"]
    ours = [
        f"{frame['function']} {Path(frame['file']).name}:{frame['line']}"
        for frame in fault["backtrace"]
        if frame["pc"] == fault["pc"]
    ]
    argv = ["riscv64-unknown-elf-addr2line", "-fis", "-e", image, hex(fault["pc"])]
    said = subprocess.run(argv, capture_output=True, text=True, check=True).stdout
    assert len(ours) > 1
    assert ours == [" ".join(each) for each in re.findall(r"(\w+)\n(\S+:\d+)", said)]


def test_a_stripped_image_still_has_its_fault(image, tmp_path):
    bare = tmp_path / "bare.elf"
    subprocess.run(["riscv64-unknown-elf-strip", image, "-o", bare], check=True)
    fault = run_c(bare, settings=["program=load"]).ledger["fault"]
    assert [fault[key] for key in ("kind", "function", "line")] == ["access", None, None]


@pytest.mark.parametrize(
    ("program", "function"),
    [("early_read", "copy_in"), ("early_worker", "convolve"), ("lost", "sleep_deeply")],
)
def test_a_race_names_its_other_side(program, function, run):
    origin = run(program).ledger["fault"]["origin"]
    assert origin["hart"] == 0
    assert function in functions(origin)


@pytest.mark.parametrize("emulator", EMULATORS)
def test_a_handled_trap_is_precise_and_no_fault(emulator, run):
    handled = run("handled", emulator)
    assert (handled.exit_code, handled.ledger["fault"]) == (3, None)
    causes = 5, 5, 7, 5, 7, 4, 6, 6, 4, 6, 4
    assert handled.console.splitlines() == [f"{cause} 0 0 8" for cause in causes]


@pytest.mark.parametrize("program", ["within_stacks", "double_buffer", "watched"])
def test_a_right_program_has_no_fault(program, run):
    assert (run(program).ledger["fault"], run(program).exit_code) == (None, 0)


def test_races_can_be_allowed(image):
    allowed = run_c(image, settings=["program=early_read"], allow_races=True)
    assert (allowed.ledger["fault"], allowed.exit_code) == (None, 0)


def test_a_deadlock_says_what_each_hart_waits_for(run):
    ledger = run("barrier").ledger
    assert ledger["fault"]["kind"] == "deadlock"
    assert [hart["state"] for hart in ledger["harts"]] == [
        "waits at barrier 1, which 2 of 3 harts have reached",
        "waits for a fork",
        "waits at barrier 1, which 2 of 3 harts have reached",
        "waits for a fork",
    ]
    ledger = run("event").ledger
    assert ledger["fault"]["kind"] == "deadlock"
    states = [hart["state"] for hart in ledger["harts"]]
    assert states == ["waits for event 3", *["sleeps in the boot ROM"] * 3]


def test_waiting_for_a_key_is_no_deadlock(image):
    with started("run", image, "--emulator=qemu", "--set=program=key", "--once") as waiting:
        read_until(waiting, "press a key")
        with pytest.raises(subprocess.TimeoutExpired):
            waiting.wait(1)


def test_the_command_fails_with_the_report(image, tmp_path):
    report = tmp_path / "report.json"
    done = fulmine("run", image, "--emulator=qemu", "--set=program=recursion", "--report", report)
    assert done.returncode == 1
    assert "error: stack-overflow fault on hart 0, in descend (" in done.stderr
    assert re.search(r"from descend \(.*\), \d\d times\n.*from main ", done.stderr, re.DOTALL)
    assert json.loads(report.read_text())["fault"]["kind"] == "stack-overflow"


def test_a_time_out_says_where_each_hart_was(image):
    done = fulmine("run", image, "--emulator=qemu", "--set=program=spin", "--timeout=4")
    file, line = marked("spin")
    assert done.returncode == 124
    assert "hart 0 waits at barrier 0, which 1 of 2 harts have reached" in done.stderr
    assert re.search(rf"hart 1 runs\n +at spin_on_first_worker \(.*{file}:{line}\)", done.stderr)


def test_robot_shows_the_fault(image, tmp_path):
    (tmp_path / "a.robot").write_text(
        "*** Settings ***\nLibrary    fulmine.robot.Fulmine\n*** Test Cases ***\nA\n"
        f"    Start Node    {image}    emulator=qemu    set=program=early_read\n"
        "    Run Keyword And Expect Error    *race fault * in early_read*    Wait For Exit\n"
    )
    done = fulmine("robot", "--log=NONE", "--report=NONE", "a.robot", cwd=tmp_path)
    assert done.returncode == 0, done.stdout
