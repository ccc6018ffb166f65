"""A stream's EEG windows, read as one continuous recording."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice, pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import ColumnElement, Table, and_, select, tuple_

from fulmine_base.errors import InputError
from fulmine_gateway.identity.registry import NotFoundError
from fulmine_gateway.ingest.events import HOLD_OFF_S, Stretch, join
from fulmine_gateway.payloads import eeg
from fulmine_gateway.storage.archive import Archive, DamagedError, Stream, holds
from fulmine_gateway.storage.database import AnyRow
from fulmine_gateway.storage.schema import (
    POSITIONED,
    episodes,
    frames,
    seizures,
    streams,
    unusable_eeg,
)
from fulmine_gateway.wire.frame import stream_name

_PAGE = 128
_RUN = 4096


class Span(NamedTuple):
    start_s: float
    end_s: float


def has_eeg(archive: Archive, stream: Stream) -> bool:
    first = select(frames.c.position).where(frames.c.stream_id == stream.id, POSITIONED)
    return archive.row(first.order_by(frames.c.position)) is not None


def latest_eeg(archive: Archive, device: str) -> Stream:
    """The latest real recording, and only if there is none, the latest synthetic one."""
    for kind in (~streams.c.synthetic, streams.c.synthetic):
        for stream in archive.streams(device, kind, holds(POSITIONED), newest_first=True, limit=1):
            return stream
    raise NotFoundError(f"no EEG from {device} is stored")


def events(archive: Archive, stream: Stream, limit: int | None = None) -> list[Stretch]:
    """The seizures that raised an alert, in order; with `limit`, at most that many of the last."""
    spans = _spans(archive, stream, episodes, limit, episodes.c.is_event)
    return join((Stretch(*span, span.end_s - span.start_s) for span in spans), HOLD_OFF_S)


def _spans(
    archive: Archive, stream: Stream, table: Table, limit: int | None, *only: ColumnElement[bool]
) -> list[Span]:
    query = select(table.c.start_s, table.c.end_s).where(table.c.stream_id == stream.id, *only)
    rows = archive.rows(query.order_by(table.c.end_s.desc()).limit(limit))
    return [Span(*row) for row in reversed(rows)]


class Recording:
    """Samples `first` up to `end`, with the first window's channels and rate.

    Opening one reads two windows, however long it is. Damaged windows count as missing.
    """

    def __init__(self, archive: Archive, stream: Stream) -> None:
        self.stream = stream
        self._archive = archive
        self._is_window = and_(frames.c.stream_id == stream.id, POSITIONED)
        self._windows = select(*frames.c["position", "id", "generation", "data"]).where(
            self._is_window
        )
        if not has_eeg(archive, stream):
            raise NotFoundError(f"stream {stream_name(stream.stream)} holds no EEG")
        window = next(self._decoded(self._rows(page=1)), None)
        newest = next(self._decoded(self._rows(page=1, backward=True)), None)
        if window is None or newest is None:
            raise DamagedError(
                f"no window of stream {stream_name(stream.stream)} can be read: all are damaged, "
                "or this state folder holds other keys than the ones that sealed them"
            )
        self.montage = window.montage
        self.rate_hz = window.header.rate_hz
        self.components = window.header.components
        self.window_samples = window.header.samples
        self._hop_s = window.header.hop / self.rate_hz
        self.first = window.header.first_sample
        self.end = round(newest.header.start_s * self.rate_hz) + self.window_samples

    def read(self, first: int, count: int) -> NDArray[np.float64]:
        """Microvolts as channels × samples: the mean where windows overlap, NaN in gaps."""
        total = np.zeros((len(self.montage.labels), count))
        weight = np.zeros(count)
        for window in self._decoded(self._touching(first, first + count)):
            header = window.header
            shape = window.montage, header.rate_hz, header.samples
            if shape != (self.montage, self.rate_hz, self.window_samples):
                raise InputError(f"the stream changes its channels or rate at {header.start_s:g} s")
            offset = header.first_sample - first
            start, stop = max(offset, 0), min(offset + header.samples, count)
            if start < stop:
                total[:, start:stop] += window.microvolts[:, start - offset : stop - offset]
                weight[start:stop] += 1
        return total / np.where(weight, weight, np.nan)

    def seizures(self, limit: int | None = None) -> list[Span]:
        """Runs of marked windows, in order; with `limit`, the last ones."""
        return _spans(self._archive, self.stream, seizures, limit)

    def unusable(self, limit: int | None = None) -> list[Span]:
        """Likewise, those whose signal the node found flat, clipped or not physiological."""
        return _spans(self._archive, self.stream, unusable_eeg, limit)

    def events(self, limit: int | None = None) -> list[Span]:
        """Likewise, the seizures that raised an alert."""
        return [Span(*event[:2]) for event in events(self._archive, self.stream, limit)]

    def damaged(self, first: int, end: int) -> list[Span]:
        """The windows that touch these samples and cannot be read. This verifies each."""
        window_s = self.window_samples / self.rate_hz
        rows = self._touching(first, end)
        return [Span(r.position, r.position + window_s) for r in rows if self._payload(r) is None]

    def holes(self, damaged: Sequence[Span] = ()) -> list[Span]:
        """Every stretch that no window covers, or only a `damaged` one."""
        neighbours: set[tuple[float | None, float | None]] = set(self._jumps())
        unread = {span.start_s for span in damaged}
        before = after = None
        for position in sorted(unread):
            if after is None or position > after:
                before, after = (self._neighbour(position, unread, back) for back in (True, False))
                neighbours.add((before, after))
        # A hole beside a damaged window is part of that between its sound neighbours.
        return sorted(self._spans_between(pair for pair in neighbours if unread.isdisjoint(pair)))

    def _neighbour(self, position: float, unread: set[float], backward: bool) -> float | None:
        beyond = frames.c.position < position if backward else frames.c.position > position
        rows = self._rows(beyond, page=4, backward=backward)
        return next((row.position for row in rows if row.position not in unread), None)

    def last_holes(self, limit: int) -> list[Span]:
        """Whether frames were lost, or what the node sampled had a gap."""
        return sorted(self._spans_between(islice(self._jumps(), limit)))

    def _jumps(self) -> Iterator[tuple[float, float]]:
        """The positions of neighbouring windows that leave a hole, the newest first."""
        position, slack_s = frames.c.position, 0.5 / self.rate_hz
        newest_first = select(position).where(self._is_window).order_by(position.desc())
        newest = self._archive.row(newest_first)
        while newest:
            earlier = newest_first.where(position < newest.position)
            oldest = self._archive.row(earlier.offset(_RUN - 1))
            # A run of windows that spans just as many hops needs no closer look.
            if not oldest or newest.position - oldest.position > _RUN * self._hop_s + slack_s:
                run = [newest, *self._archive.rows(earlier.limit(_RUN))]
                for (after,), (before,) in pairwise(run):
                    if after - before > self.window_samples / self.rate_hz + slack_s:
                        yield before, after
            newest = oldest

    def _spans_between(self, neighbours: Iterable[Sequence[Any]]) -> list[Span]:
        window_s = self.window_samples / self.rate_hz
        return [
            Span(before + window_s, after)
            for before, after in neighbours
            if before is not None and after is not None and before + window_s < after
        ]

    def _touching(self, first: int, end: int) -> Iterator[AnyRow]:
        """The windows that have one of the samples from `first` up to `end`."""
        return self._rows(
            frames.c.position > (first - self.window_samples + 0.5) / self.rate_hz,
            until=frames.c.position < (end - 0.5) / self.rate_hz,
        )

    def _rows(
        self,
        *start: ColumnElement[bool],
        until: ColumnElement[bool] | None = None,
        page: int = _PAGE,
        backward: bool = False,
    ) -> Iterator[AnyRow]:
        """Windows by position. Each page begins where the last ended, and the first at `start`."""
        position, key = frames.c.position, (frames.c.position, frames.c.id)
        query = self._windows if until is None else self._windows.where(until)
        query = query.order_by(*(column.desc() if backward else column for column in key))
        while rows := self._archive.rows(query.where(*start).limit(page)):
            yield from rows
            if len(rows) < page:
                return
            last, page = (rows[-1].position, rows[-1].id), min(2 * page, _PAGE)
            if backward:
                start = position <= last[0], tuple_(*key) < last
            else:
                start = position >= last[0], tuple_(*key) > last

    def _decoded(self, rows: Iterable[AnyRow]) -> Iterator[eeg.EegWindow]:
        return map(eeg.decode, filter(None, map(self._payload, rows)))

    def _payload(self, row: AnyRow) -> bytes | None:
        with suppress(DamagedError):
            return self._archive.unseal(self.stream.device, row.generation, row.data).payload
        return None
