"""Bare-metal firmware, built on demand from the shipped sources or from a user's app folder."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from fulmine import paths
from fulmine.tools import sources
from fulmine.tools.cache import cached, digest, locked, run_tool
from fulmine_gateway.errors import FulmineError, InputError

_IMAGE = "firmware.elf"
_PROGRAMS = ("riscv64-unknown-elf-gcc", "cmake", "ninja")


def is_app(folder: Path) -> bool:
    return any(folder.glob("*.c")) or any(folder.glob("src/*.c"))


def sample(name: str) -> Path | None:
    """The folder of a shipped sample that builds for bare metal."""
    folder = paths.share("samples", name)
    return folder if name.isidentifier() and is_app(folder) else None


def build(app: Path, defines: Sequence[str] = ()) -> Path:
    """The ELF file of an app: a folder with `*.c` or `src/*.c`, one of which has `main`."""
    app = app.resolve()
    if not is_app(app):
        raise InputError(f"{app}: holds no C sources, neither directly nor in src/")
    tree = paths.cache("firmware", "trees", digest([str(paths.share("firmware"))]))

    def keep(folder: Path) -> None:
        shutil.copyfile(tree / _IMAGE, folder / _IMAGE)

    def compile_and_keep(folder: Path) -> None:
        with locked(tree):
            _compile(tree, app, defines)
            keep(folder)

    if app.is_relative_to(paths.share("samples")):
        inputs: list[str | Path] = [paths.share("firmware"), paths.share("regs", "include"), app]
        return cached("firmware/samples", [*inputs, *defines], compile_and_keep) / _IMAGE
    # A user's app may include files from anywhere, so only the build tool knows if it is stale.
    with locked(tree):
        _compile(tree, app, defines)
        return cached("firmware/apps", [tree / _IMAGE], keep) / _IMAGE


def _compile(tree: Path, app: Path, defines: Sequence[str]) -> None:
    """All apps share one build tree, so that the libraries are compiled once."""
    for program in _PROGRAMS:
        if not shutil.which(program):
            raise FulmineError(f"building firmware needs {program}; see `fulmine doctor`")
    variables = {
        "FULMINE_APP": app,
        "FULMINE_DEFINES": ";".join(defines),
        "FULMINE_MBEDTLS_DIR": sources.fetch(sources.MBEDTLS),
        "FULMINE_LWIP_DIR": sources.fetch(sources.LWIP),
        "CMAKE_C_COMPILER_LAUNCHER": shutil.which("ccache") or "",
    }
    configure: list[str | Path] = [
        "cmake",
        "-G",
        "Ninja",
        "-S",
        paths.share("firmware"),
        "-B",
        tree,
    ]
    configure += [f"-D{name}={value}" for name, value in variables.items()]
    # The host's flags are not meant for the cross compiler.
    run_tool(f"Configuring {app.name}", configure, env={"CFLAGS": "", "LDFLAGS": ""})
    run_tool(f"Building {app.name}", ["cmake", "--build", tree])
