"""`fulmine doctor` and scripts/system-packages, on a machine that lacks some programs."""

import os
import subprocess
from pathlib import Path

import pytest

from support.cli import fulmine, refusal

SCRIPT = Path(__file__).parents[2] / "scripts" / "system-packages"


@pytest.fixture
def bare(tmp_path):
    """The environment of a system without Ninja, apt or sudo."""
    folder = tmp_path / "bin"
    folder.mkdir()
    for place in map(Path, os.get_exec_path()):
        for program in place.glob("*"):
            link = folder / program.name
            if program.name not in ("ninja", "apt-get", "sudo") and not link.is_symlink():
                link.symlink_to(program.absolute())
    return {**os.environ, "PATH": str(folder), "FULMINE_CACHE": str(tmp_path / "cache")}


def install(environment):
    return subprocess.run([SCRIPT, "run"], env=environment, capture_output=True, text=True)


def add_program(environment, name, body):
    path = Path(environment["PATH"], name)
    path.unlink(missing_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)


def test_doctor_is_content_here():
    result = fulmine("doctor")
    assert (result.returncode, "MISSING" in result.stdout) == (0, False), result.stdout


def test_doctor_names_what_is_missing_and_the_cure(bare):
    result = fulmine("doctor", env=bare)
    assert result.returncode == 1
    assert "apt install ninja-build\n" in result.stdout
    assert "fulmine setup qemu" in result.stdout


def test_doctor_examines_the_broker_that_the_user_chose(bare):
    chosen = bare | {"FULMINE_MOSQUITTO": "my-broker"}
    add_program(bare, "ninja", "")
    result = fulmine("doctor", env=chosen)
    assert (result.returncode, "my-broker, which is no program" in result.stdout) == (1, True)
    add_program(bare, "my-broker", "")
    result = fulmine("doctor", env=chosen)
    assert (result.returncode, f"{bare['PATH']}/my-broker\n" in result.stdout) == (0, True)


def test_setup_refuses_an_unknown_part():
    assert "renode" in refusal(fulmine("setup", "renoed"))


def test_another_system_gets_a_list(bare):
    result = install(bare)
    assert result.returncode == 1
    assert "ninja-build" in result.stderr
    assert "cmake" not in result.stderr


def test_sudo_is_used_only_for_what_is_missing(bare):
    add_program(bare, "id", "echo 1000")
    add_program(bare, "apt-get", 'echo "apt-get $*"')
    assert "As root, run" in install(bare).stderr

    add_program(bare, "sudo", 'printf "sudo "; exec "$@"')
    last = install(bare).stdout.splitlines()[-1]
    assert last.startswith("sudo apt-get install -y -q --no-remove")
    assert last.endswith("=300 ninja-build")

    add_program(bare, "ninja", "")
    result = install(bare)
    assert (result.returncode, result.stdout) == (0, "")


def test_running_needs_no_test_tools_and_zephyr_no_cross_compiler():
    def listed(group):
        return set(subprocess.check_output([SCRIPT, "--list", group], text=True).split())

    assert listed("run") - listed("emulators") == {
        *("gcc-riscv64-unknown-elf", "picolibc-riscv64-unknown-elf")
    }
    assert not listed("run") & {"postgresql", "chromium"}
    # Installing it would take gcc-multilib away.
    assert "gcc-aarch64-linux-gnu" in listed("arm") - listed("dev")


def test_a_python_that_is_too_old_leaves_no_environment(tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import sys; sys.version_info = 3, 10, 12")
    make = ["make", "--file", SCRIPT.parents[1] / "Makefile", ".venv/bin/uv", "PYTHON=python3"]
    old = {**os.environ, "PYTHONPATH": str(tmp_path)}
    result = subprocess.run(make, cwd=tmp_path, env=old, capture_output=True, text=True)
    assert "needs Python 3.11 or later, and python3 is 3.10" in result.stderr
    assert not (tmp_path / ".venv").exists()
