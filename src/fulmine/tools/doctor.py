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
from fulmine_base.errors import FulmineError
from fulmine_gateway.client.stack import find_mosquitto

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
    return [*_system_packages(), _core(), _cache(), _mosquitto(), *_emulators()]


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


def _mosquitto() -> Finding:
    if not os.environ.get("FULMINE_MOSQUITTO"):
        return _fetched("mosquitto", "conda/mosquitto", "downloaded")
    try:
        return Finding(Verdict.OK, "mosquitto", str(find_mosquitto()))
    except FulmineError as error:
        return Finding(Verdict.MISSING, "mosquitto", str(error))


def _emulators() -> Iterator[Finding]:
    yield _fetched("renode", "renode", "downloaded")
    yield _fetched("qemu", "qemu", "built, in some minutes,")


def _fetched(name: str, entry: str, how: str) -> Finding:
    if is_built(entry):
        return Finding(Verdict.OK, name, "installed")
    return Finding(Verdict.LATER, name, f"{how} on first use, or by `fulmine setup {name}`")
