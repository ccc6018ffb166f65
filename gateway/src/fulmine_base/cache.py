"""Builds that are made once for each content, and shared by all processes and checkouts."""

import hashlib
import os
import re
import shutil
import subprocess
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout
from platformdirs import user_cache_path

from fulmine_base.errors import FulmineError
from fulmine_base.progress import say, step
from fulmine_base.supervise import supervised

_COMPLETE = ".complete"
_UNUSED_S = 30 * 86_400
_NINJA_COUNT = re.compile(r"\[(\d+)/([1-9]\d*)\] ")
_LINES_SHOWN_ON_FAILURE = 40


def cache_path(*parts: str) -> Path:
    """A path in the cache of downloads and builds, which `FULMINE_CACHE` can move."""
    root = os.environ.get("FULMINE_CACHE") or user_cache_path("fulmine")
    return Path(root, *parts).absolute()


def digest(inputs: Iterable[str | Path]) -> str:
    """A key for strings and for the contents of files and folders, wherever those lie."""
    parts: list[bytes] = []
    for item in inputs:
        if isinstance(item, str):
            parts.append(os.fsencode(item))
            continue
        for file in _files(item):
            parts += [os.fsencode(file.relative_to(item)), file.read_bytes()]
    hashes = b"".join(hashlib.sha256(part).digest() for part in parts)
    return hashlib.sha256(hashes).hexdigest()[:16]


def _files(path: Path) -> Iterator[Path]:
    if not path.is_dir():
        yield path
        return
    for child in sorted(path.iterdir()):
        if not child.name.startswith(".") and child.name != "__pycache__" and child.exists():
            yield from _files(child)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keep other processes from working on `folder`, which need not exist."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder.with_name(f"{folder.name}.lock"))
    try:
        lock.acquire(blocking=False)
    except Timeout:
        say(f"Waiting for another process to finish {folder}...")
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def cached(name: str, inputs: Iterable[str | Path], build: Callable[[Path], object]) -> Path:
    """The folder that `build` fills, built now unless these `inputs` were built before.

    `build` gets the empty folder at its final path, so it may record that path. No caller sees
    the folder before `build` has returned, and an interrupted build starts afresh. A new build
    removes those of the same `name` that nobody has used for a month.
    """
    folder = cache_path(name, digest(inputs))
    if not (folder / _COMPLETE).exists():
        with locked(folder):
            if not (folder / _COMPLETE).exists():
                shutil.rmtree(folder, ignore_errors=True)
                folder.mkdir()
                build(folder)
                (folder / _COMPLETE).touch()
                _prune(folder.parent)
    # The mark's time is that of the last use. A read-only cache is fine.
    with suppress(OSError):
        os.utime(folder / _COMPLETE)
    return folder


def _prune(parent: Path) -> None:
    for mark in parent.glob(f"*/{_COMPLETE}"):
        with suppress(OSError):
            if time.time() - mark.stat().st_mtime > _UNUSED_S:
                mark.unlink()
                shutil.rmtree(mark.parent)


def is_built(name: str) -> bool:
    """Whether the cache holds a finished `name`, of any content."""
    return any(cache_path(name).glob(f"*/{_COMPLETE}"))


def run_tool(
    title: str,
    argv: Sequence[str | Path],
    *,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
) -> None:
    """Run a build step with progress, and show its output only if it fails.

    `env` is added to this process's environment.
    """
    tail: deque[str] = deque(maxlen=_LINES_SHOWN_ON_FAILURE)
    environment = {**os.environ, **(env or {})}
    with (
        step(title) as bar,
        supervised(
            argv, cwd=cwd, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        ) as tool,
    ):
        assert tool.stdout
        with tool.stdout:
            for raw in tool.stdout:
                line = raw.decode(errors="replace").rstrip()
                if count := _NINJA_COUNT.match(line):
                    bar.update(int(count[1]), int(count[2]))
                else:
                    tail.append(line)
        status = tool.wait()
    if status:
        say("\n".join(tail))
        raise FulmineError(f"{title} failed: {Path(argv[0]).name} ended with status {status}")
