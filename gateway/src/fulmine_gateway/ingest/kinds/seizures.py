"""EEG windows: marked and unusable ones are joined into stretches, and a new event alerts."""

from collections import defaultdict
from functools import cache

from sqlalchemy import Delete, Table, bindparam, delete, insert, select, update

from fulmine_gateway.ingest.events import BRIDGE_S, HOLD_OFF_S, Rule, Stretch, join
from fulmine_gateway.payloads.eeg import EegHeader
from fulmine_gateway.storage.database import AnyRow, AnySelect
from fulmine_gateway.storage.ledger import Arrival, Ledger
from fulmine_gateway.storage.schema import alerts, episodes, seizures, streams, unusable_eeg


def index(ledger: Ledger, arrivals: list[Arrival], rule: Rule) -> None:
    marks: dict[int, list[Stretch]] = defaultdict(list)
    flaws: dict[int, list[Stretch]] = defaultdict(list)
    synthetic = set()
    for arrival in arrivals:
        window = arrival.content
        if window.synthetic:
            synthetic.add(ledger.stream(arrival.device, arrival.header.stream).id)
        if not window.usable or _is_marked(window, rule):
            stream = ledger.stream(arrival.device, arrival.header.stream)
            centre = window.first_sample + window.samples / 2
            stretch = Stretch.around(centre, window.hop, window.rate_hz)
            (marks if window.usable else flaws)[stream.id].append(stretch)
    if synthetic:
        unmarked = update(streams).where(streams.c.id.in_(synthetic), ~streams.c.synthetic)
        ledger.connection.execute(unmarked.values(synthetic=True))
    for table, found in ((seizures, marks), (unusable_eeg, flaws)):
        for stream_id, stretches in found.items():
            for run in join(stretches):
                run, _ = _absorb(ledger, table, stream_id, run, 0)
                _insert(ledger, table, stream_id, run)
    for stream_id, stretches in marks.items():
        for episode in join(stretches, BRIDGE_S):
            _add_episode(ledger, stream_id, episode, rule)


def _is_marked(window: EegHeader, rule: Rule) -> bool:
    """The node's own verdict holds unless a threshold is set."""
    if rule.threshold == 0 or window.score is None:
        return window.seizure
    return window.score > rule.threshold


def _add_episode(ledger: Ledger, stream_id: int, episode: Stretch, rule: Rule) -> None:
    episode, parts = _absorb(ledger, episodes, stream_id, episode, BRIDGE_S)
    episode = episode._replace(covered_s=episode.covered_s + sum(p.marked_s for p in parts))
    was_event = any(part.is_event for part in parts)
    is_event = was_event or rule.is_long(episode)
    if is_event and not was_event:
        around = {"of_stream": stream_id, "after": episode.start_s - HOLD_OFF_S}
        near = ledger.connection.execute(_next(episodes).where(episodes.c.is_event), around).first()
        if near is None or near.start_s > episode.end_s + HOLD_OFF_S:
            times = {"position": episode.start_s, "created": ledger.now, "due": ledger.now}
            alert = {"stream_id": stream_id, "kind": "seizure", "attempts": 0, **times}
            ledger.connection.execute(insert(alerts), alert)
    _insert(ledger, episodes, stream_id, episode, marked_s=episode.covered_s, is_event=is_event)


def _absorb(
    ledger: Ledger, table: Table, stream_id: int, new: Stretch, reach_s: float
) -> tuple[Stretch, list[AnyRow]]:
    """Delete the rows within reach of a stretch. Gives it widened over them, and the rows."""
    execute, of_stream = ledger.connection.execute, {"of_stream": stream_id}
    around, parts = {**of_stream, "after": new.start_s - reach_s}, []
    while (old := execute(_next(table), around).first()) and old.start_s <= new.end_s + reach_s:
        execute(_delete(table), {**of_stream, "end": old.end_s})
        new = new._replace(start_s=min(new.start_s, old.start_s), end_s=max(new.end_s, old.end_s))
        parts.append(old)
    return new, parts


def _insert(ledger: Ledger, table: Table, stream_id: int, new: Stretch, **more: object) -> None:
    row = {"stream_id": stream_id, "start_s": new.start_s, "end_s": new.end_s, **more}
    ledger.connection.execute(insert(table), {**row, "received": ledger.now})


@cache
def _next(table: Table) -> AnySelect:
    """Rows never overlap, so the first to end after a time is also the first to start after it."""
    after = table.c.stream_id == bindparam("of_stream"), table.c.end_s >= bindparam("after")
    return select(table).where(*after).order_by(table.c.end_s).limit(1)


@cache
def _delete(table: Table) -> Delete:
    return delete(table).where(
        table.c.stream_id == bindparam("of_stream"), table.c.end_s == bindparam("end")
    )
