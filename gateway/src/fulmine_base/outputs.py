"""A command's result: where it may be written, and its form for scripts."""

import json
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Annotated

import typer

from fulmine_base.errors import InputError

# What a backup holds of a state folder beside the database, and what else the folder keeps.
STATE_KEPT = ("nodes", "people", "keys", "gateway.json", "retention.json", "devices")
STATE_OTHER = ("broker", "logs", "endpoints.json")
DATABASE = "gateway.db"

ForceOption = Annotated[
    bool, typer.Option("--force", help="Replace a file that this command did not write.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print a list of rows.")]

_HEAD_BYTES = 1 << 16
_SQLITE_MAGIC = b"SQLite format 3\0"


def check(path: Path, is_own: Callable[[bytes], object], *, force: bool = False) -> None:
    """Refuse a path where writing would destroy something.

    `is_own` tells from a file's first 64 kB whether it is the command's own earlier output.
    """
    if _belongs_to_state(path.resolve()):
        raise InputError(f"cannot write {path}: it belongs to a state folder")
    if not path.is_file():
        return
    try:
        with path.open("rb") as file:
            head = file.read(_HEAD_BYTES)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error
    if head.startswith(_SQLITE_MAGIC):
        raise InputError(f"cannot write {path}: it is a database")
    if head and not force and not is_own(head):
        raise InputError(
            f"{path} exists and is not this command's earlier output, so it is not overwritten; "
            "choose another name, or replace it with --force"
        )


def print_json(rows: Iterable[Mapping[str, object]]) -> None:
    print(json.dumps(list(rows), indent=2))


def _belongs_to_state(path: Path) -> bool:
    return any(
        (entry.name in STATE_KEPT + STATE_OTHER or entry.name.partition("-")[0] == DATABASE)
        and all((entry.parent / name).is_dir() for name in ("keys", "devices", "broker"))
        for entry in (path, *path.parents)
    )
