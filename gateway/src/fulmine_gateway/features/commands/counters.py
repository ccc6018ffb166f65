"""The counters of all that a node is commanded, updates included. It takes only rising ones."""

import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import Connection

from fulmine_base.errors import InputError
from fulmine_gateway.features.fleet import summarize
from fulmine_gateway.payloads.command import MAX_COUNTER
from fulmine_gateway.storage.archive import Archive
from fulmine_gateway.storage.ledger import Ledger

# Two restorations of one backup must not give the same counter to different commands.
_SCATTER = 1 << 16


@contextmanager
def reserving(archive: Archive, device: str, count: int) -> Iterator[tuple[Connection, range]]:
    """A transaction that has the device to itself, and so many counters for it."""
    (summary,) = summarize(archive, [device])
    taken = summary.status.command_counter if summary.status else 0
    with archive.database.writing() as connection:
        ledger = Ledger(connection, [device], time.time())
        book = ledger.device(device)
        # Microseconds rise even if the database is restored; the others, if the clock is set back.
        used = max(taken, book.command_counter or 0) + secrets.randbelow(_SCATTER)
        last = max(time.time_ns() // 1000, used)
        if last + count > MAX_COUNTER:
            raise InputError(f"{device} has used up its command counter; erase its FRAM")
        book.command_counter = last + count
        ledger.store_counters()
        yield connection, range(last + 1, last + count + 1)
