"""What is particular to QEMU: its log, its console and its benchmarks."""

import json
import re
import string
import time

import pytest

from fulmine.emulators.base import Emulator
from fulmine.launch.board import LEDGER
from fulmine.launch.execute import execute
from fulmine.launch.options import Options
from fulmine.launch.stage import stage
from fulmine.measure import bench
from fulmine.measure.bench import suite
from fulmine_base.errors import InputError
from support.firmware import run_c

pytestmark = pytest.mark.slow


def test_trace_events_show_accesses_lines_and_the_exit(program):
    log = run_c(program("machine"), "qemu", tuning=["log=trace:fulmine_*"]).log
    assert re.search(r"fulmine_write hwcrypt\+0x014 hart 0\n", log)
    assert "fulmine_irq source 6 level 1" in log
    assert "fulmine_exit status 42" in log


def test_an_unknown_setting_is_refused(program):
    with pytest.raises(InputError, match="no setting 'quantum'"):
        run_c(program("machine"), "qemu", tuning=["quantum=100"])


@pytest.mark.parametrize("name", ["qemu-cpu", "qemu-idle", "sensor-day"])
def test_the_benchmark_runs(name):
    (row,) = suite.measure(bench.Options(frozenset([name]), repeats=1, quick=True))
    assert row.name == name
    assert min(row.ours, row.peer) > 0


def test_a_slow_reader_gets_every_byte_and_changes_no_cost(program):
    console = bytearray()

    def read_late(data):
        time.sleep(0 if console else 1)
        console.extend(data)

    options = Options(emulator=Emulator.QEMU, full_speed=True, timeout=300)
    with stage(options, program("flood")) as staged:
        execute(staged, output=read_late)
        cycles = json.loads((staged.scratch / LEDGER).read_text())["cycles"]
    assert console.decode() == (string.ascii_lowercase * 200)[:5000]
    assert cycles == run_c(program("flood"), "renode").ledger["cycles"]
