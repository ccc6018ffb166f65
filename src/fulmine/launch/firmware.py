"""Bare-metal firmware, built on demand from the shipped sources or from a user's app folder."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from fulmine import paths
from fulmine.tools import sources, system
from fulmine_base.cache import cached, locked, run_tool
from fulmine_base.errors import FulmineError, InputError

_IMAGE = "firmware.elf"
_PACKAGES = ("gcc-riscv64-unknown-elf", "picolibc-riscv64-unknown-elf", "cmake", "ninja-build")


def is_app(folder: Path) -> bool:
    return any(folder.glob("*.c")) or any(folder.glob("src/*.c"))


def samples() -> list[str]:
    return [folder.name for folder in paths.share("samples").iterdir() if is_app(folder)]


def sample(name: str) -> Path:
    """The folder of a shipped sample."""
    return paths.share("samples", name)


def build(app: Path, defines: Sequence[str] = ()) -> Path:
    """The ELF file of an app: a folder with `*.c` or `src/*.c`, one of which has `main`."""
    app = app.resolve()
    if not is_app(app):
        raise InputError(f"{app}: holds no C sources, neither directly nor in src/")

    def compile_into(folder: Path) -> None:
        with _compiled(app, defines) as elf:
            shutil.copy(elf, folder)

    if app.is_relative_to(paths.share("samples")):
        inputs: list[str | Path] = [paths.share("firmware"), paths.share("regs", "include"), app]
        return cached("firmware/samples", [*inputs, *defines], compile_into) / _IMAGE
    # A user's app may include files from anywhere, so its folder cannot be the key.
    with _compiled(app, defines) as elf:
        return cached("firmware/apps", [elf], partial(shutil.copy, elf)) / _IMAGE


@contextmanager
def _compiled(app: Path, defines: Sequence[str]) -> Iterator[Path]:
    """All apps take turns in one build tree, so that the libraries are compiled once."""
    # CMake reads the toolchain's flags only into a new tree.
    toolchain = paths.share("firmware", "cmake", "toolchain.cmake")
    tree = cached("firmware/trees", [str(paths.share("firmware")), toolchain], lambda empty: None)
    with locked(tree):
        _compile(tree, app, defines)
        yield tree / _IMAGE


def _compile(tree: Path, app: Path, defines: Sequence[str]) -> None:
    system.require("building firmware", *_PACKAGES)
    variables = {
        "FULMINE_APP": app,
        "FULMINE_DEFINES": ";".join(defines),
        "FULMINE_MBEDTLS_DIR": sources.fetch(sources.MBEDTLS),
        "FULMINE_LWIP_DIR": sources.fetch(sources.LWIP),
        "CMAKE_C_COMPILER_LAUNCHER": shutil.which("ccache") or "",
    }
    settings = (f"-D{name}={value}" for name, value in variables.items())
    configure = ["cmake", "-GNinja", f"-S{paths.share('firmware')}", f"-B{tree}", *settings]
    # CMake loses track of an app's headers if its path holds brackets, so compile it afresh.
    shutil.rmtree(tree / "CMakeFiles" / "firmware.dir", ignore_errors=True)
    # The host's flags are not meant for the cross compiler.
    run_tool(f"Configuring {app.name}", configure, env={"CFLAGS": "", "LDFLAGS": ""})
    try:
        run_tool(f"Building {app.name}", ["cmake", "--build", tree])
    except FulmineError as error:
        if not (app / "prj.conf").exists():
            raise
        hint = "if it uses Zephyr's APIs, use `west build` and give the build folder"
        raise FulmineError(f"{error}. This was a bare-metal build; {hint}") from None
