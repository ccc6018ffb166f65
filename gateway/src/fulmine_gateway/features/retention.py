"""Deleting data by age. The record of which frames were seen stays, and so do the counters."""

import logging
import time
from contextlib import suppress
from dataclasses import asdict, dataclass, field

from sqlalchemy import delete, func, select

from fulmine_base import files
from fulmine_base.errors import InputError
from fulmine_gateway.features.alerts import moment
from fulmine_gateway.identity.state import State
from fulmine_gateway.storage.database import Database
from fulmine_gateway.storage.deletion import delete_frames
from fulmine_gateway.storage.schema import (
    alerts,
    commands,
    episodes,
    frames,
    seizures,
    unusable_eeg,
)

log = logging.getLogger(__name__)

INTERVAL_S = 5.0

# Short transactions, so that new frames are not kept waiting; and short sweeps, so that the
# gateway stops promptly.
_BATCH = 500
_SWEEP_S = 5.0
_NOTE_S = 60.0  # between two savings of the calendar, and two lines about deletions
# A shorter step of the clock is taken at its word.
_SLACK_S = 600.0
_LEAP_SHARE = 0.1  # of the retention period


@dataclass
class _Calendar:
    """What the clock has done. A leap may be a wrong clock or a pause; nothing here can tell."""

    seen: float
    leaps: list[tuple[float, float]] = field(default_factory=list)
    # When rows from the future were noticed, and the last date among them.
    ahead: tuple[float, float] | None = None

    def before(self, age_s: float) -> float:
        """The time `age_s` ago, where leaps count for nothing. Forgets leaps from before it."""
        cutoff = self.seen - age_s
        for start, end in reversed(self.leaps):
            if cutoff < end:
                cutoff -= end - start
        self.leaps = [(start, end) for start, end in self.leaps if end > cutoff]
        return cutoff


class Retention:
    """Make it before any frame is stored, so that the last one's date is still from before."""

    def __init__(self, state: State, database: Database, age_s: float) -> None:
        self._database = database
        self._age_s = age_s
        self._file = state.path / "retention.json"
        try:
            content = files.read_json(self._file)
            self._calendar = _Calendar(content["seen"], content["leaps"], content["ahead"])
        except (FileNotFoundError, InputError, KeyError):
            self._calendar = _Calendar(self._latest_date() or time.time())
        self._deleted = 0
        self._saved = self._log_at = 0.0

    def step(self) -> None:
        calendar, now = self._calendar, time.time()
        self._follow_clock(now)
        before = calendar.before(self._age_s)
        if calendar.ahead is None and (latest := self._latest_date()) > now + _SLACK_S:
            calendar.ahead = now, latest
        self._save()

        self._deleted += sweep(self._database, before)
        if calendar.ahead and calendar.ahead[0] < before:
            # Whatever their dates say, they were here a whole period ago.
            deleted = sweep(self._database, calendar.ahead[1], after=now + _SLACK_S)
            self._deleted += deleted
            calendar.ahead = calendar.ahead if deleted else None
        if self._deleted and time.monotonic() > self._log_at:
            log.info("retention: deleted %d frames, up to %s", self._deleted, moment(before))
            self._deleted, self._log_at = 0, time.monotonic() + _NOTE_S

    def _follow_clock(self, now: float) -> None:
        calendar = self._calendar
        if now - calendar.seen > max(_SLACK_S, _LEAP_SHARE * self._age_s):
            calendar.leaps.append((calendar.seen, now))
            effect = "that time does not count towards the age of stored data"
        elif calendar.seen - now > _SLACK_S:
            calendar.leaps = [
                (start, min(end, now)) for start, end in calendar.leaps if start < now
            ]
            calendar.ahead = None
            effect = "data with later dates expires one period from now"
        else:
            calendar.seen = now
            return
        dates = moment(calendar.seen), moment(now)
        log.warning("retention: the clock went from %s to %s; %s", *dates, effect)
        calendar.seen = now

    def _save(self) -> None:
        if abs(self._calendar.seen - self._saved) > _NOTE_S:
            self._saved = self._calendar.seen
            with suppress(OSError, InputError):  # a full disk is when deleting matters most
                files.write_json(self._file, asdict(self._calendar))

    def _latest_date(self) -> float:
        with self._database.reading() as connection:
            return float(connection.scalar(select(func.max(frames.c.received))) or 0)


def sweep(database: Database, before: float, *, after: float = 0.0) -> int:
    """Delete what arrived between two times, for a few seconds at most. Counts the frames."""
    deadline = time.monotonic() + _SWEEP_S
    received = frames.c.received
    oldest = select(frames.c.id).where(received.between(after, before)).order_by(received)
    total, deleted = 0, _BATCH
    while deleted == _BATCH and time.monotonic() < deadline:
        with database.writing() as connection:
            deleted = delete_frames(connection, frames.c.id.in_(oldest.limit(_BATCH)))
        total += deleted
    with database.writing() as connection:
        stretches = (table.c.received for table in (seizures, episodes, unusable_eeg))
        for date in (alerts.c.created, *stretches, commands.c.settled):
            connection.execute(delete(date.table).where(date.between(after, before)))
    return total
