"""Runs the suites through `fulmine robot`, once, and reports each Robot test as one here."""

import os
import subprocess
from pathlib import Path

import pytest
from robot import api

from support.cli import descendants, fulmine, read_until, started, wait_until_gone

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
SUITES = Path(__file__).with_name("suites"), ROOT / "samples/zephyr/parts/parts.robot"
NAMES = [test.full_name for test in api.TestSuiteBuilder().build(*SUITES).all_tests]


def robot(folder, *arguments):
    return fulmine("robot", *arguments, cwd=folder)


def build_for_miv(elf):
    """The twin of Zephyr's sample, with picolibc's own start-up code and nothing of our board."""
    hal = ROOT / "firmware/hal"
    argv = ["riscv64-unknown-elf-gcc", "-march=rv32im", "-mabi=ilp32", "--specs=picolibc.specs"]
    argv += ["-O2", "-Wall", "-Werror", "-DFULMINE_HAL_PARTS", "-o", elf]
    argv += ["-I", hal / "include", "-I", ROOT / "regs/include"]
    argv += ["-Wl,--defsym=__flash=0x60000000,--defsym=__ram=0x80000000"]
    argv += [
        Path(__file__).parent / "parts/main.c",
        hal / "hwce.c",
        hal / "hwcrypt.c",
        hal / "job.c",
    ]
    subprocess.run(argv, check=True)
    return elf


def run_suites(folder, app):
    samples = folder / "two channels.csv"
    samples.write_text("a,b\n1,-2\n3,-4\n")
    variables = {"ECHO": app("echo"), "SENDER": app("sender"), "SAMPLES": samples}
    variables["COUNTER"] = app("counter")
    variables["ELF"] = build_for_miv(folder / "parts.elf")
    options = [f"--variable={name}:{value}" for name, value in variables.items()]
    done = robot(folder, "--renode", "--log=NONE", "--report=NONE", *options, *SUITES)
    assert "[ ERROR ]" not in done.stderr
    return {
        test.full_name: test for test in api.ExecutionResult(folder / "output.xml").suite.all_tests
    }


@pytest.fixture(scope="module")
def results(tmp_path_factory, app):
    return run_suites(tmp_path_factory.mktemp("robot é "), app)


@pytest.mark.parametrize("name", NAMES)
def test_suite(name, results):
    assert results[name].passed, results[name].message


@pytest.mark.soak
@pytest.mark.parametrize("attempt", range(10))
def test_cold_runs_all_pass(attempt, tmp_path, app):
    assert [name for name, test in run_suites(tmp_path, app).items() if not test.passed] == []


def test_status_is_1_for_failed_tests_and_2_for_bad_usage(tmp_path):
    (tmp_path / "a.robot").write_text("*** Test Cases ***\nA\n    Fail\nB\n    Fail\n")
    assert robot(tmp_path, "a.robot").returncode == 1
    assert robot(tmp_path, "missing.robot").returncode == 2


def test_a_suite_whose_reader_has_gone_leaves_no_process_and_no_keys(tmp_path_factory):
    """That is all that it sees of a killed twister."""
    folder, scratch = tmp_path_factory.mktemp("suite"), tmp_path_factory.mktemp("t")
    steps = "\n    ".join(["Start Stack", "Log To Console    started", "Sleep    1 hour"])
    (folder / "a.robot").write_text(
        f"*** Settings ***\nLibrary    fulmine.robot.Fulmine\n*** Test Cases ***\nA\n    {steps}\n"
    )
    with started("robot", "a.robot", cwd=folder, env={**os.environ, "TMPDIR": str(scratch)}) as run:
        read_until(run, "started")
        family = descendants(run)
        assert list(scratch.glob("*/device.json"))
        run.stdout.close()
        run.wait(300)
    wait_until_gone(family)
    assert not list(scratch.glob("*/device.json"))
