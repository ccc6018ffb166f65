"""A state folder with its database as one file: a tar archive, in gzip for its checksum."""

import gzip
import io
import shutil
import tarfile
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path, PurePosixPath
from typing import IO

from fulmine_base import files
from fulmine_base.errors import InputError
from fulmine_base.outputs import DATABASE, STATE_KEPT
from fulmine_gateway.features.commands import queue
from fulmine_gateway.identity.state import State
from fulmine_gateway.storage import transfer
from fulmine_gateway.storage.database import Database

_MANIFEST = "fulmine-backup.json"  # the first member
_NODES = "nodes"
_READINGS = 10


def is_backup(head: bytes) -> bool:
    try:
        return gzip.open(io.BytesIO(head)).read(len(_MANIFEST)) == _MANIFEST.encode()
    except (OSError, EOFError, zlib.error):
        return False


def write(state: State, database: Database, out: IO[bytes], room: Path) -> None:
    """The database's copy passes through the folder `room`.

    The order keeps a running system's parts consistent. A frame that leaves a node's outbox is in
    the database by then, and the keys of a stored frame were there before it.
    """
    with (
        tempfile.TemporaryDirectory(dir=room, prefix=".backup-") as scratch,
        # Encrypted frames do not compress.
        gzip.GzipFile("", "wb", 0, out) as checked,
        tarfile.open(fileobj=checked, mode="w|") as archive,
    ):
        _add(archive, _MANIFEST, files.encode_json({}).encode())
        _add_files(archive, state, _NODES)
        copy = Path(scratch, DATABASE)
        transfer.snapshot(database, copy)
        copy.chmod(0o600)
        archive.add(copy, DATABASE)
        for name in STATE_KEPT:
            if name != _NODES:
                _add_files(archive, state, name)


def restore(source: IO[bytes], folder: Path, url: str | None) -> None:
    """Fill an empty folder. The frames go to the empty database at `url`, or else to SQLite."""
    if folder.is_file() or any(not path.is_dir() for path in folder.rglob("*")):
        raise InputError(f"{folder} is not empty; restore into a new folder")
    folder.mkdir(0o700, parents=True, exist_ok=True)
    # Inside the folder, which may be a volume of its own.
    with tempfile.TemporaryDirectory(dir=folder, prefix=".restore-") as scratch:
        staged = State(scratch)
        _unpack(source, staged.path)
        with closing(transfer.open_file(staged.sqlite)) as saved:
            with saved.writing() as connection:
                queue.give_up(connection, [node.name for node in staged.path.glob(f"{_NODES}/*")])
            if url:
                # The backup's settings name the original's database, which is not ours to judge.
                with closing(Database(staged, url, may_be_new=True)) as target:
                    transfer.load(saved, target)
                    url = target.address
        if url:
            staged.sqlite.unlink()
        # Never the original's database: two folders would then share it.
        staged.remember(database=url)
        # `devices` comes last, so that the folder is no state folder until it is whole.
        for name in (DATABASE, *STATE_KEPT):
            if (staged.path / name).exists():
                shutil.rmtree(folder / name, ignore_errors=True)  # holds no file
                (staged.path / name).rename(folder / name)
    State(folder)
    files.sync_folder(folder)


def _add(archive: tarfile.TarFile, name: str, content: bytes) -> None:
    member = tarfile.TarInfo(name)
    member.size, member.mode = len(content), 0o600
    archive.addfile(member, io.BytesIO(content))


def _add_files(archive: tarfile.TarFile, state: State, name: str) -> None:
    for path in _files_under(state.path / name):
        with suppress(FileNotFoundError):  # such as a person who was deleted meanwhile
            _add(archive, path.relative_to(state.path).as_posix(), _read_at_rest(path))


def _files_under(top: Path) -> Iterator[Path]:
    for path in (top, *sorted(top.rglob("*"))):
        if path.is_file() and path.name != "lock" and not path.name.startswith("."):
            yield path


def _read_at_rest(path: Path) -> bytes:
    """A running node writes its memories in place. Two equal readings are as after a power cut."""
    content = path.read_bytes()
    for _ in range(_READINGS):
        last, content = content, path.read_bytes()
        if content == last:
            break
    return content


def _unpack(source: IO[bytes], folder: Path) -> None:
    try:
        with gzip.open(source) as checked, tarfile.open(fileobj=checked, mode="r|") as archive:
            for number, member in enumerate(archive):
                _extract(
                    archive, member, folder, (DATABASE, *STATE_KEPT) if number else (_MANIFEST,)
                )
                if not number:
                    files.read_json(folder / _MANIFEST)  # refuses a later version
            while checked.read(1 << 16):  # the checksum is at the end
                pass
    except (gzip.BadGzipFile, tarfile.TarError, EOFError, zlib.error) as error:
        raise InputError(f"this is not a backup, or it is damaged: {error}") from error
    if not (folder / DATABASE).exists():
        raise InputError("this is not a backup: it holds no database")


def _extract(
    archive: tarfile.TarFile, member: tarfile.TarInfo, folder: Path, allowed: tuple[str, ...]
) -> None:
    parts = PurePosixPath(member.name).parts
    content = archive.extractfile(member) if member.isfile() else None
    if not (content and parts and parts[0] in allowed and ".." not in parts):
        raise InputError(f"this is not a backup: it holds {member.name[:80]!r}")
    for part in parts[:-1]:
        folder /= part
        folder.mkdir(0o700, exist_ok=True)
    with files.replacing(folder / parts[-1]) as file:
        shutil.copyfileobj(content, file)
