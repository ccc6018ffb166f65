"""Cost by function, call stack and thread, on programs whose counts are known."""

import json
import subprocess
from pathlib import Path

import pytest

from support.firmware import build_c, run_c

pytestmark = pytest.mark.slow

HERE = Path(__file__).parent
# What the firmware calls it, with a question mark for each byte that is no printable text.
ODD_NAME = 'Zoë "<b>\\??'


def by_name(rows):
    return {row["name"]: row for row in rows}


def paths(ledger):
    """Each call stack's own row, by its names from the thread inwards."""
    names = []
    for row in ledger["stacks"]:
        names.append((*(() if row["parent"] is None else names[row["parent"]]), row["name"]))
    return dict(zip(names, ledger["stacks"], strict=True))


def callers(ledger, *innermost):
    count = len(innermost)
    return sum(row["calls"] for path, row in paths(ledger).items() if path[-count:] == innermost)


def assert_adds_up(ledger):
    for table in ("functions", "threads", "stacks"):
        energies = [row["energy_uj"] for row in ledger[table]]
        assert sum(energies) == pytest.approx(ledger["energy_uj"], abs=1e-6 * len(energies))
        assert table == "stacks" or energies == sorted(energies, reverse=True)
    assert sum(ledger["history"]["energy_uj"]) == pytest.approx(ledger["energy_uj"], abs=1e-3)
    assert sum(row["cycles"] for row in ledger["threads"]) == ledger["cycles"]
    workers = sum(row["cycles"] for path, row in paths(ledger).items() if path[0] == "[workers]")
    assert sum(row["cycles"] for row in ledger["functions"]) == ledger["cycles"] + workers


@pytest.fixture(scope="module")
def calls():
    run = run_c(HERE / "profile")
    assert run.exit_code == 0, run.log
    return run.ledger


@pytest.fixture(scope="module")
def threaded(tmp_path_factory):
    trace = tmp_path_factory.mktemp("threads") / "trace.json"
    return run_c(HERE / "threads", trace=trace), json.loads(trace.read_text())["traceEvents"]


def test_calls_are_exact(calls):
    expected = {
        "main": 1,
        "leaf": 14,
        "tail_caller": 7,
        "by_pointer": 14,
        "thrower": 7,
        "after_catch": 7,
        "fibonacci": 1973,  # 2 F(16) - 1
        "ping": 1001,
        "pong": 1000,
        "even": 151,
        "odd": 150,
        "task": 4,
        "spin": 5,
    }
    functions = by_name(calls["functions"])
    assert {name: functions[name]["calls"] for name in expected} == expected
    assert_adds_up(calls)


def test_stacks_survive_tail_calls_longjmp_and_deep_recursion(calls):
    assert callers(calls, "main", "tail_caller", "leaf") == 7
    assert callers(calls, "main", "by_pointer", "leaf") == 7
    assert callers(calls, "main", "catcher", "after_catch") == 7
    assert callers(calls, "main", "ping", "pong") == 1000
    assert callers(calls, "main", "spin") == 1
    assert callers(calls, "task", "spin") == 4


def test_a_workers_stack_starts_afresh_after_deep_sleep():
    stacks = paths(run_c(HERE / "sleepy").ledger)
    (calls,) = (row["calls"] for at, row in stacks.items() if at[0] == "[workers]" and "task" in at)
    assert calls == 5 * 3


def test_a_function_has_its_cycles_on_all_harts_and_its_engines_energy(calls):
    functions = by_name(calls["functions"])
    assert calls["functions"][0]["name"] == "spin"
    assert functions["spin"]["cycles"] == pytest.approx(5 * 104_000, abs=200)
    started = sum(row["energy_uj"] for path, row in paths(calls).items() if "encrypt" in path)
    assert started == pytest.approx(calls["units_uj"]["hwcrypt"], rel=0.02)


@pytest.mark.parametrize("app", ["profile", "threads"])
def test_both_emulators_agree(app, calls, threaded):
    on_qemu = calls if app == "profile" else threaded[0].ledger
    on_renode = run_c(HERE / app, "renode").ledger
    for table in ("functions", "threads", "stacks"):
        assert on_renode[table] == [pytest.approx(row, abs=2e-6) for row in on_qemu[table]]


def test_a_stripped_image_costs_the_same(calls, tmp_path):
    stripped = tmp_path / "stripped.elf"
    command = ["riscv64-unknown-elf-strip", build_c(HERE / "profile"), "-o", stripped]
    subprocess.run(command, check=True)
    ledger = run_c(stripped).ledger
    assert ledger["functions"][0]["name"] == "[unknown]"
    assert (ledger["cycles"], ledger["energy_uj"]) == (calls["cycles"], calls["energy_uj"])
    assert_adds_up(ledger)


def test_threads_and_interrupts_have_their_own_cycles(threaded):
    run, _ = threaded
    threads, ticks = by_name(run.ledger["threads"]), run.exit_code
    assert ticks > 30
    assert by_name(run.ledger["functions"])["on_timer"]["calls"] == ticks
    assert threads[ODD_NAME]["cycles"] == pytest.approx(5 * 40_000, rel=0.01)
    assert threads["other"]["cycles"] == pytest.approx(5 * 60_000, rel=0.01)
    assert 1000 < threads["irq timer"]["cycles"] / ticks < 2500
    switching = (row for path, row in paths(run.ledger).items() if "z_riscv_switch" in path)
    assert threads["[thread switch]"]["cycles"] == sum(row["cycles"] for row in switching)
    assert callers(run.ledger, "other", "z_thread_entry", "has_no_region", "spin") == 1
    assert callers(run.ledger, "irq timer", "on_timer", "spin") == ticks
    assert_adds_up(run.ledger)


def test_every_thread_has_its_own_regions_and_leaves_none_open(threaded):
    run, _ = threaded
    cycles = {name: region["cycles"] for name, region in run.ledger["regions"].items()}
    assert cycles["main"] == pytest.approx(5 * 200_000, rel=0.002)
    assert cycles["left open"] == pytest.approx(5 * 40_000, rel=0.01)
    assert cycles["tick"] == pytest.approx(5 * 200 * run.exit_code, rel=0.1)


def test_the_trace_has_a_track_for_each_thread(threaded):
    run, events = threaded
    names = {e["tid"]: e["args"]["name"] for e in events if e["name"] == "thread_name"}
    for row in run.ledger["threads"]:
        spans = [e["dur"] for e in events if e["ph"] == "X" and names[e["tid"]] == row["name"]]
        assert sum(spans) * 85 == pytest.approx(row["cycles"], abs=10)
    phases = [e["ph"] for e in events]
    assert phases.count("B") == phases.count("E")


def test_more_stacks_than_the_tree_holds_keep_their_functions_exact():
    """Two functions that call each other in every order make 2^16 stacks."""
    functions = "".join(
        f"__attribute__((noipa)) void {name}{level}() {{ a{level - 1}(); b{level - 1}(); n++; }}"
        for level in range(1, 16)
        for name in "ab"
    )
    leaves = "".join(f"__attribute__((noipa)) void {name}0(void) {{ n++; }}" for name in "ab")
    ledger = run_c(f"volatile int n; {leaves}{functions} int main() {{ a15(); b15(); }}").ledger
    counted = by_name(ledger["functions"])
    assert [counted[f"b{level}"]["calls"] for level in range(16)] == [2**15 >> n for n in range(16)]
    assert len(ledger["stacks"]) < 32768
    assert_adds_up(ledger)
