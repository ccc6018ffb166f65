"""What this machine has and lacks for running the kit."""

import ctypes
import os
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from fulmine import paths
from fulmine.tools import system
from fulmine_base.cache import cache_path, is_built

# Renode with .NET, and QEMU's source and build tree.
_CACHE_NEEDS_GB = 3


class Verdict(StrEnum):
    OK = "ok"
    LATER = "later"
    """Fulmine gets it by itself when it is first needed."""
    ABSENT = "absent"
    """Only bare-metal firmware needs it, so someone with the Zephyr SDK can do without."""
    MISSING = "MISSING"


@dataclass(frozen=True)
class Finding:
    verdict: Verdict
    subject: str
    detail: str
    package: str | None = None
    """The Debian package that would cure it."""


def examine() -> list[Finding]:
    return [*_system_packages(), _core(), _cache(), *_fetched_parts()]


def _system_packages() -> Iterator[Finding]:
    for package in system.packages().values():
        lacking = Verdict.ABSENT if package.group == "cross" else Verdict.MISSING
        verdict = Verdict.OK if package.is_present() else lacking
        yield Finding(verdict, package.name, package.purpose, package.name)


def _core() -> Finding:
    try:
        ctypes.CDLL(os.fspath(paths.core_library()))
    except OSError as error:
        return Finding(Verdict.MISSING, "chip model", f"{error}; install fulmine again")
    return Finding(Verdict.OK, "chip model", str(paths.core_library()))


def _cache() -> Finding:
    cache = cache_path()
    existing = next(folder for folder in (cache, *cache.parents) if folder.exists())
    free_gb = shutil.disk_usage(existing).free / 1e9
    if not (existing.is_dir() and os.access(existing, os.W_OK)):
        fault = "cannot be written"
    elif free_gb < _CACHE_NEEDS_GB and not (is_built("renode") and is_built("qemu")):
        fault = f"has {free_gb:.1f} GB free and needs {_CACHE_NEEDS_GB}"
    else:
        return Finding(Verdict.OK, "cache", str(cache))
    return Finding(Verdict.MISSING, "cache", f"{cache} {fault}; FULMINE_CACHE can name another")


def _fetched_parts() -> Iterator[Finding]:
    parts = (
        ("mosquitto", is_built("conda/mosquitto"), "downloaded"),
        ("renode", is_built("renode"), "downloaded"),
        ("qemu", is_built("qemu"), "built, in some minutes,"),
    )
    for name, present, how in parts:
        if present:
            yield Finding(Verdict.OK, name, "installed")
        else:
            yield Finding(Verdict.LATER, name, f"{how} on first use, or by `fulmine setup {name}`")
