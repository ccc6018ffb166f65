"""Runs the suites through `fulmine robot`, once, and reports each Robot test as one here."""

import os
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


def run_suites(folder, app, miv_image):
    samples = folder / "two channels.csv"
    samples.write_text("a,b\n1,-2\n3,-4\n")
    variables = {"ECHO": app("echo"), "SENDER": app("sender"), "SAMPLES": samples}
    variables["COUNTER"] = app("counter")
    variables["ELF"] = miv_image
    options = [f"--variable={name}:{value}" for name, value in variables.items()]
    done = robot(folder, "--renode", "--log=NONE", "--report=NONE", *options, *SUITES)
    assert "[ ERROR ]" not in done.stderr
    return {
        test.full_name: test for test in api.ExecutionResult(folder / "output.xml").suite.all_tests
    }


@pytest.fixture(scope="module")
def results(tmp_path_factory, app, miv_image):
    return run_suites(tmp_path_factory.mktemp("robot é "), app, miv_image)


@pytest.mark.parametrize("name", NAMES)
def test_suite(name, results):
    assert results[name].passed, results[name].message


@pytest.mark.soak
@pytest.mark.parametrize("attempt", range(10))
def test_cold_runs_all_pass(attempt, tmp_path, app, miv_image):
    assert [
        name for name, test in run_suites(tmp_path, app, miv_image).items() if not test.passed
    ] == []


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
