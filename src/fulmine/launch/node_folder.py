"""The folder in which a node keeps its flash, its FRAM and its own keys between runs."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from fulmine.launch.link import Link
from fulmine.launch.options import Options
from fulmine.launch.stage import Staged
from fulmine_base.errors import InputError
from fulmine_gateway.client.identity import State, default_state

# No device has this name, which breaks the rule for them.
_NOT_ENROLLED = "_board"


@contextmanager
def locked(staged: Staged, link: Link | None) -> Iterator[Path]:
    """The node's folder, for this run alone. It is the scratch folder if nothing is kept."""
    folder = _memories(staged.options, link)
    if folder is None:
        yield staged.scratch
        return
    folder.mkdir(0o700, parents=True, exist_ok=True)
    lock = FileLock(folder / "lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise InputError(f"another run is using {folder}; choose another --state") from None
    try:
        yield folder
    finally:
        lock.release()


def for_keys(staged: Staged, folder: Path) -> Path:
    """A snapshot has no key store, so a board that keeps nothing needs keys that outlast it."""
    if folder == staged.scratch and (staged.options.save_snapshot or staged.options.load_snapshot):
        folder = State(default_state()).path / "nodes" / _NOT_ENROLLED
        folder.mkdir(0o700, parents=True, exist_ok=True)
    return folder


def _memories(options: Options, link: Link | None) -> Path | None:
    """Where flash and FRAM are kept. An enrolled node's always are, as its frames wait there."""
    name = link.device.name if link else _NOT_ENROLLED
    if options.state:
        return State(options.state).path / "nodes" / name
    if link is None:
        return None
    if link.state:
        return link.state.path / "nodes" / name
    # Stacks on other machines may use the same names.
    stack = hashlib.sha256(link.device.ca).hexdigest()[:8]
    return State(default_state()).path / "nodes" / f"{name}@{stack}"
