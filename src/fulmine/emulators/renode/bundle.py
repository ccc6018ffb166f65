"""The board as a folder that any Renode can load, from wherever it lies."""

import shutil
from pathlib import Path

from fulmine import paths
from fulmine.emulators.renode import install, platform
from fulmine_base import conda
from fulmine_base.errors import InputError

_SCRIPT = "fulmine.resc"


def oldest_sdk() -> Path:
    """Renode's own packages run on .NET 8, which loads no assembly of a later SDK."""
    return conda.install("dotnet", ["dotnet-sdk=8"])


def write_scripts(folder: Path) -> None:
    """All but the binaries, which is enough for a Renode that has loaded those."""
    ignore = shutil.ignore_patterns("__pycache__")
    shutil.copytree(paths.share("renode", "bundle"), folder, ignore=ignore, dirs_exist_ok=True)
    platform.write(folder)


def export(folder: Path) -> Path:
    """Fill a new or empty folder, or refresh an earlier bundle. Returns its script."""
    taken = folder.exists() and not (folder.is_dir() and not any(folder.iterdir()))
    if taken and not (folder / _SCRIPT).exists():
        raise InputError(f"{folder} is neither an empty folder nor an earlier bundle")
    binaries = install.assembly(oldest_sdk()), paths.core_library()
    write_scripts(folder)
    for binary in binaries:
        shutil.copy(binary, folder)
    return folder / _SCRIPT
