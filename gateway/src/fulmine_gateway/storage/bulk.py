"""Writing many rows at once.

SQLite's driver takes Python's global lock anew after each statement, so with a statement for each
row it would keep waiting for the thread that receives. There, one statement holds many rows.
"""

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any

from sqlalchemy import Connection, Table, TypeDecorator, bindparam, insert, update

Rows = Sequence[Mapping[str, Any]]

_ROWS_A_STATEMENT = 256


def insert_rows(connection: Connection, table: Table, rows: Rows) -> None:
    if not rows:
        return
    if connection.dialect.name != "sqlite":
        connection.execute(insert(table), rows)
        return
    # OR FAIL spares the statement a journal of its own; a failure undoes the whole transaction.
    sql = f"INSERT OR FAIL INTO {table.name} ({', '.join(rows[0])}) {{values}}"
    _execute(connection, table, rows, sql)


def update_rows(connection: Connection, table: Table, rows: Rows) -> None:
    """Each row names the one that it changes by the table's primary key."""
    if not rows:
        return
    (key,) = table.primary_key
    if connection.dialect.name != "sqlite":
        statement = update(table).where(key == bindparam("key"))
        connection.execute(statement, [{"key": row[key.name], **row} for row in rows])
        return
    equations = {name: f"{name} = new.column{n}" for n, name in enumerate(rows[0], start=1)}
    match = equations.pop(key.name)
    changes = ", ".join(equations.values())
    sql = f"UPDATE OR FAIL {table.name} SET {changes} FROM ({{values}}) AS new WHERE {match}"
    _execute(connection, table, rows, sql)


def _execute(connection: Connection, table: Table, rows: Rows, sql: str) -> None:
    columns = []
    for name in rows[0]:
        column, kind = [row[name] for row in rows], table.c[name].type
        if isinstance(kind, TypeDecorator):
            column = [kind.process_bind_param(value, connection.dialect) for value in column]
        columns.append(column)
    marks = f"({', '.join('?' * len(columns))})"
    remaining = list(zip(*columns, strict=True))
    while remaining:
        # Powers of two, so that the driver has few statements to prepare and keep.
        count = min(_ROWS_A_STATEMENT, 2 ** (len(remaining).bit_length() - 1))
        statement = sql.format(values=f"VALUES {', '.join([marks] * count)}")
        connection.exec_driver_sql(statement, tuple(chain.from_iterable(remaining[:count])))
        del remaining[:count]
