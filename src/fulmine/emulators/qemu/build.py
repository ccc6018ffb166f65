"""QEMU with the overlay from `qemu-plugin/`, built into the cache.

All checkouts and installs share one build tree, under a lock. Each brings it up to its own overlay,
which recompiles only what differs, and keeps a copy of the program under that overlay's digest.
"""

import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from fulmine import paths
from fulmine.tools import sources, system
from fulmine_base.cache import cache_path, cached, digest, locked, run_tool
from fulmine_base.progress import say

PROGRAM = "qemu-system-riscv32"

_OPTIONS = (
    "--target-list=riscv32-softmmu",
    "--without-default-features",
    "--without-default-devices",
    "--with-devices-riscv32=fulmine",
    "--enable-tcg",
    "--enable-slirp",
    "--enable-plugins",
    "--enable-fdt=system",
    "--disable-download",
    "--disable-install-blobs",
    "--disable-debug-info",
    "--disable-werror",
    "--disable-qom-cast-debug",
)
# QEMU's release carries these as wheels, and Debian's copy does not.
_BUILD_TOOLS = ("meson==1.5.0", "pycotap==1.3.1")
_PACKAGES = (
    *("build-essential", "ninja-build", "pkg-config"),
    *("libglib2.0-dev", "libslirp-dev", "zlib1g-dev", "libfdt-dev"),
)


def program() -> Path:
    """The emulator, built now unless the cache has one with this overlay."""
    overlay = _overlay()
    content = [part for name, file in overlay.items() for part in (name, file)]
    key = [sources.QEMU.title, *_OPTIONS, *content]
    return cached("qemu", key, lambda folder: _build(overlay, folder)) / PROGRAM


def _overlay() -> dict[str, Path]:
    """Our files, by their place in QEMU's source."""
    root = paths.share("qemu-plugin")
    files = sorted(file for file in root.glob("*/**/*") if file.is_file())
    return {
        **{file.relative_to(root).as_posix(): file for file in files},
        "include/fulmine/chip.h": paths.share("core", "include", "fulmine", "chip.h"),
        "include/fulmine/feed.h": paths.share("core", "include", "fulmine", "feed.h"),
        "include/fulmine/regs/map.h": paths.share("regs", "include", "fulmine", "regs", "map.h"),
    }


def _build(overlay: dict[str, Path], folder: Path) -> None:
    system.require("building QEMU", *_PACKAGES)
    pristine = sources.fetch(sources.QEMU)
    settings = digest([str(pristine), *_OPTIONS, *_BUILD_TOOLS])
    with _build_tree() as tree:
        stamp = tree / "configured"
        # The tree's Python is a link, which dangles once that interpreter is uninstalled.
        usable = (tree / "venv/bin/python").exists() and stamp.exists()
        if usable and stamp.read_text() == settings:
            apply_overlay(overlay, pristine, tree / "source")
        else:
            _configure(overlay, pristine, tree)
            stamp.write_text(settings)
        jobs = len(os.sched_getaffinity(0))
        run_tool("Building QEMU", ["ninja", f"-j{jobs}", PROGRAM], cwd=tree / "build")
        shutil.copy(tree / "build" / PROGRAM, folder)


@contextmanager
def _build_tree() -> Iterator[Path]:
    tree = cache_path("qemu-tree")
    if re.search(r"[\s:]", str(tree)):
        # QEMU's configure refuses such a path, so this cache keeps only the program.
        with tempfile.TemporaryDirectory(prefix="fulmine-") as scratch:
            yield Path(scratch, tree.name)
    else:
        with locked(tree):
            yield tree


def _configure(overlay: dict[str, Path], pristine: Path, tree: Path) -> None:
    say("QEMU is built once, which takes a few minutes.")
    shutil.rmtree(tree, ignore_errors=True)
    shutil.copytree(pristine, tree / "source", symlinks=True)
    apply_overlay(overlay, pristine, tree / "source")
    # The tree outlives the environment that made it, so it gets one of its own.
    python = tree / "venv/bin/python"
    run_tool("Preparing QEMU's Python", [sys.executable, "-m", "venv", tree / "venv"])
    run_tool("Installing Meson", [python, "-m", "pip", "install", *_BUILD_TOOLS])
    (tree / "build").mkdir()
    configure = ["../source/configure", f"--python={python}", *_OPTIONS]
    run_tool("Configuring QEMU", configure, cwd=tree / "build")


def apply_overlay(overlay: dict[str, Path], pristine: Path, source: Path) -> None:
    """Add the files, and append each `NAME.append` to QEMU's own `NAME`.

    A file is written only if its content changes, because ninja goes by its time.
    """
    for name, file in overlay.items():
        place = name.removesuffix(".append")
        content = (b"" if place == name else (pristine / place).read_bytes()) + file.read_bytes()
        target = source / place
        if not target.exists() or target.read_bytes() != content:
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(content)
