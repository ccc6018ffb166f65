"""Both distributions, installed with pip into new environments outside the checkout."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from fulmine_base.cache import cache_path
from support.cli import fulmine, read_until, started

pytestmark = pytest.mark.slow

CHECKOUT = Path(__file__).parents[2]


def pip(environment, *arguments, **options):
    subprocess.run([environment / "bin" / "pip", "--quiet", *arguments], check=True, **options)


def new_environment(folder):
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    return folder


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("install") / "Zoë's área 51"
    folder.mkdir()
    return folder


@pytest.fixture(scope="module")
def kit(home):
    return new_environment(home / "kit")


def run_demo(kit, home, cache, emulator):
    variables = {**os.environ, "FULMINE_CACHE": str(cache), "FULMINE_STATE": str(home / "état")}
    options = {"program": kit / "bin" / "fulmine", "cwd": home, "env": variables}
    result = fulmine("demo", "--once", "--emulator", emulator, "--report", "é 1.json", **options)
    assert result.returncode == 0, result.stderr
    assert any(w["seizure"] for w in json.loads((home / "é 1.json").read_text())["windows"])
    assert str(kit) in fulmine("doctor", **options).stdout, "it uses its own chip model"


def borrowing_cache(folder):
    """A cache that has this machine's emulators and downloads, and must build the firmware."""
    fulmine("setup", "renode", "qemu", "eeg").check_returncode()
    folder.mkdir()
    for name in ("conda", "qemu", "renode", "sources"):
        (folder / name).symlink_to(cache_path(name))
    return folder


def test_a_wheel_from_a_git_url_runs_its_demo_from_an_odd_folder(home, kit):
    """Only what is committed reaches the wheel."""
    pip(kit, "wheel", "--no-deps", "--wheel-dir", home / "dist", f"git+{CHECKOUT.as_uri()}")
    pip(kit, "install", "--no-compile", *(home / "dist").glob("fulmine-*.whl"))
    run_demo(kit, home, borrowing_cache(home / "mon caché"), "renode")


def test_that_wheel_profiles_the_demo_and_runs_a_network_on_the_chip(home, kit):
    variables = {**os.environ, "FULMINE_CACHE": str(home / "mon caché")}

    def run(*arguments, program=kit / "bin" / "fulmine"):
        result = fulmine(*arguments, program=program, cwd=home, env=variables)
        assert result.returncode == 0, result.stderr
        return result.stdout

    run("report", "é 1.json")
    assert "fulmine_uplink_sendv" in (home / "report.html").read_text()

    run(CHECKOUT / "samples/waveform/make_network.py", ".", program=kit / "bin" / "python")
    run("nn", "compile", "waveform.onnx", "--out=w.fmdl", "--calibrate=calibration.npy")
    np.save(home / "two.npy", np.load(home / "calibration.npy")[:2])
    arguments = "nn", "run", "w.fmdl", "two.npy", "--json"
    host, chip = (json.loads(run(*arguments, *more)) for more in ([], ["--emulator=qemu"]))
    assert [row["outputs"] for row in chip["labels"]] == [row["outputs"] for row in host["labels"]]
    assert chip["energy_uj"] > 0


@pytest.mark.soak
@pytest.mark.timeout(3600)
@pytest.mark.parametrize("emulator", ["renode", "qemu"])
def test_everything_is_fetched_and_built_in_an_odd_cache(home, kit, emulator):
    pip(kit, "install", CHECKOUT)
    cache = home / "caché vide"
    setup = [kit / "bin" / "fulmine", "setup", emulator]
    subprocess.run(setup, env={**os.environ, "FULMINE_CACHE": str(cache)}, check=True)
    run_demo(kit, home, cache, emulator)


def test_the_gateway_installs_alone_without_a_compiler(home):
    gateway = new_environment(home / "gateway")
    no_compiler = {**os.environ, "PATH": str(gateway / "bin")}
    pip(gateway, "install", "--no-compile", CHECKOUT / "gateway", env=no_compiler)
    assert not (gateway / "bin" / "fulmine").exists()
    program = gateway / "bin" / "fulmine-gateway"
    with started("serve", "--state", home / "fleet", program=program, cwd=home) as serving:
        assert "/login?token=" in read_until(serving, "Dashboard: ")
