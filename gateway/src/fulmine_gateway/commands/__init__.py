"""The commands: `cli` lists them. They import heavy libraries late, so that `--help` is quick."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fulmine_base.errors import FulmineError
from fulmine_gateway.identity.state import State, default_state

if TYPE_CHECKING:
    from fulmine_gateway.storage.archive import Archive

DEFAULT_STATE = default_state()

StateOption = Annotated[
    Path,
    typer.Option(
        "--state", metavar="DIR", envvar="FULMINE_STATE", help="Holds keys, database and logs."
    ),
]
DatabaseOption = Annotated[
    str | None,
    typer.Option(
        metavar="URL",
        envvar="FULMINE_DATABASE",
        help="postgresql://... or sqlite:///FILE. By default the folder's last, at first SQLite.",
    ),
]
TimeoutOption = Annotated[
    float | None, typer.Option(metavar="SECONDS", min=0, help="Wait, but no longer than this.")
]
NameArgument = Annotated[str, typer.Argument(metavar="NAME", help="The device's name.")]


@contextmanager
def open_archive(state: Path, database: str | None) -> Iterator["Archive"]:
    from sqlalchemy.exc import DBAPIError

    from fulmine_gateway.storage.archive import Archive
    from fulmine_gateway.storage.database import describe

    try:
        with Archive.open(State(state, create=False), database) as archive:
            yield archive
    except DBAPIError as error:
        raise FulmineError(f"the database has failed: {describe(error)}") from error
