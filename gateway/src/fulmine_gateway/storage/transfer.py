"""A whole database as one SQLite file, and back."""

from contextlib import closing
from pathlib import Path

from sqlalchemy import URL, Connection, insert, select, text

from fulmine_base.errors import InputError
from fulmine_gateway.identity.state import State
from fulmine_gateway.storage.database import Database
from fulmine_gateway.storage.schema import (
    alerts,
    commands,
    faces,
    frames,
    metadata,
    rollouts,
    streams,
)

_ROWS = 200


def snapshot(database: Database, file: Path) -> None:
    """Write what is committed at this moment. Writers go on meanwhile."""
    with database.reading() as source:
        if database.is_sqlite:
            source.exec_driver_sql("VACUUM INTO ?", (str(file),))
            return
        source.execution_options(isolation_level="REPEATABLE READ")
        with closing(open_file(file)) as copy, copy.writing() as target:
            _copy(source, target)


def load(source: Database, target: Database) -> None:
    """Fill an empty database, whole or not at all."""
    with source.reading() as reader, target.writing() as writer:
        if any(writer.execute(select(table).limit(1)).first() for table in metadata.sorted_tables):
            raise InputError(f"the database {target.url.database} is not empty")
        _copy(reader, writer)


def open_file(file: Path) -> Database:
    """A database in a scratch folder, brought up to date."""
    return Database(State(file.parent / "scratch"), URL.create("sqlite", database=str(file)))


def _copy(source: Connection, target: Connection) -> None:
    for table in metadata.sorted_tables:
        rows = source.execute(select(table), execution_options={"yield_per": _ROWS})
        for page in rows.mappings().partitions(_ROWS):
            target.execute(insert(table), [dict(row) for row in page])
    if target.dialect.name != "sqlite":
        for table in (commands, faces, frames, rollouts, streams):
            target.execute(text(f"SELECT setval('{table}_id_seq', max(id)) FROM {table}"))
    _set_last_alert(target, _last_alert(source))


def _last_alert(connection: Connection) -> int:
    """Also counts alerts that retention has deleted, whose ids a webhook has seen."""
    if connection.dialect.name == "sqlite":
        query = f"SELECT seq FROM sqlite_sequence WHERE name = '{alerts}'"
    else:
        query = f"SELECT last_value FROM {alerts}_id_seq WHERE is_called"
    return int(connection.scalar(text(query)) or 0)


def _set_last_alert(connection: Connection, number: int) -> None:
    if connection.dialect.name == "sqlite":
        connection.execute(text(f"DELETE FROM sqlite_sequence WHERE name = '{alerts}'"))
        connection.execute(text(f"INSERT INTO sqlite_sequence VALUES ('{alerts}', {number})"))
    elif number:
        connection.execute(text(f"SELECT setval('{alerts}_id_seq', {number})"))
