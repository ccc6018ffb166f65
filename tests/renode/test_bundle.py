"""The exported bundle in an unmodified Renode, on .NET 8 as in Renode's own packages."""

import os
import subprocess
from pathlib import Path

import pytest

from fulmine.emulators.renode import bundle, install
from support.cli import fulmine, refusal

pytestmark = pytest.mark.slow

PARTS = Path(__file__).parents[2] / "samples/zephyr/parts/parts.resc"


def stock_renode(folder, script):
    (folder / "test.resc").write_text(script)
    argv = [install.dotnet(bundle.oldest_sdk()), "exec", install.assemblies() / "Renode.dll"]
    argv += ["--console", "--disable-gui", "--plain", "-e", f'i "{folder}/test.resc"', "-e", "q"]
    private = {"HOME": str(folder), "XDG_CONFIG_HOME": str(folder), "TMPDIR": str(folder)}
    return subprocess.run(
        argv,
        cwd=install.root(),
        env={**os.environ, **private, "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=300,
    ).stdout


def test_a_moved_bundle_serves_another_platform_and_our_board(app, miv_image, tmp_path):
    assert fulmine("bundle", tmp_path / "first").returncode == 0
    moved = (tmp_path / "first").rename(tmp_path / "moved here")
    log = stock_renode(
        tmp_path,
        f"""
        include "{moved}/peripherals.resc"
        $elf = "{miv_image}"
        include "{PARTS}"
        uart CreateFileBackend "{tmp_path}/miv" true
        emulation RunFor "0.01"
        Clear
        $elf = "{app("echo")}"
        include "{moved}/fulmine.resc"
        uart CreateFileBackend "{tmp_path}/console" true
        emulation RunFor "0.01"
        """,
    )
    assert (tmp_path / "console").exists(), log
    assert (tmp_path / "console").read_text() == "ready\n", log
    assert (tmp_path / "miv").read_text().endswith("Edges: 0 400 400 0 -400 -400\n"), log


def test_a_folder_with_other_files_is_left_alone(tmp_path):
    (tmp_path / "load.py").write_text("mine")
    assert "neither an empty folder" in refusal(fulmine("bundle", tmp_path))
    assert (tmp_path / "load.py").read_text() == "mine"
