"""Rollouts: one file on its way to some devices, first to a few and then to the rest."""

import hashlib
import secrets
import time
from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from fnmatch import fnmatchcase
from typing import Literal

from pydantic import BaseModel, Field
from sqlalchemy import ColumnElement, Connection, insert, select, update

from fulmine_base.errors import InputError
from fulmine_gateway.features.alerts import moment
from fulmine_gateway.features.fleet import Summary, summarize
from fulmine_gateway.features.updates.package import Package
from fulmine_gateway.identity.registry import NotFoundError
from fulmine_gateway.payloads.update import Target
from fulmine_gateway.storage.archive import Archive
from fulmine_gateway.storage.database import AnyRow
from fulmine_gateway.storage.schema import rollouts, updates
from fulmine_gateway.storage.update_states import DOWNLOADING, SILENCE_S, UNDER_WAY

# How many nodes update at once after the first few. One that stays silent frees its place.
MAX_AT_ONCE = 16

_STALLED_S = 3 * SILENCE_S
_KEY = "rollouts.key"  # a copy of the database must not give away a model's weights
_REFUSALS = {
    "signature": "its bootloader did not accept the signature",
    "not-newer": "it already runs this version or a later one",
    "too-large": "it has no room for the file",
    "damaged": "the file was damaged in its flash",
    "not-an-image": "it does not take the file for an image",
    "not-a-model": "it does not take the file for a model",
    "cannot-seal": "it cannot encrypt the network's weights",
    "wrong-kind": "the model is for another application",
    "no-bootloader": "its firmware was not started by MCUboot",
    "unknown-target": "its firmware does not know this kind of update",
    "flash": "it could not write to its flash",
}
_ROLLOUTS = select(*(column for column in rollouts.c if column.name != "content"))


class Progress(BaseModel):
    device: str
    state: str
    offset: int = Field(description="Bytes that the node has")
    reason: str
    explanation: str = Field(description="The reason in words")


class Rollout(BaseModel):
    version: int = 1
    id: int
    target: Literal["image", "model"]
    file_version: str
    size: int
    first: int = Field(description="How many nodes must install it before the rest get it")
    state: Literal["running", "done", "failed", "stopped"] = Field(
        description="`failed` if it ended in refusals, and no device installed it"
    )
    reason: str = Field(description="Why it has stopped, is held up, or did not reach all")
    created: datetime
    devices: list[Progress]


def start(archive: Archive, package: Package, patterns: str, first: int) -> int:
    """Begin a rollout to the devices that comma-separated names or wildcards match."""
    fleet = _choose(archive, patterns)
    stale = {e.device for e in fleet if e.status and not package.is_newer_than(e.status)}
    if len(stale) == len(fleet):
        who = fleet[0].device if len(fleet) == 1 else "each of those devices"
        raise InputError(f"version {package.version_text} is not newer than what {who} runs")
    with archive.database.writing() as connection:
        rollout: int = connection.execute(
            insert(rollouts).returning(rollouts.c.id),
            {
                "target": int(package.target),
                "version": package.version_text,
                "size": len(package.content),
                "sha256": hashlib.sha256(package.content).digest(),
                "first": first,
                "state": "running",
                "reason": "",
                "created": time.time(),
                "content": archive.registry.state.cipher(_KEY).encrypt(package.content),
            },
        ).scalar_one()
        for place, name in enumerate(entry.device for entry in fleet):
            state, reason = ("refused", "not-newer") if name in stale else ("waiting", "")
            if state == "waiting":
                # A node takes one update at a time.
                older = updates.c.device == name, updates.c.state.in_(("waiting", *UNDER_WAY))
                _cancel(connection, f"replaced by rollout {rollout}", *older)
            row = {"device": name, "place": place, "state": state, "reason": reason, "offset": 0}
            identity = {"id": secrets.randbits(64) | 1, "rollout_id": rollout}  # never 0
            connection.execute(insert(updates), identity | row)
    return rollout


def content(archive: Archive, rollout: int) -> bytes:
    """The file of a rollout, or nothing once that has ended."""
    ((stored, digest),) = archive.rows(
        select(rollouts.c.content, rollouts.c.sha256).where(rollouts.c.id == rollout)
    )
    # Version 0.1.0 stored it in plain.
    if not stored or hashlib.sha256(stored).digest() == digest:
        return bytes(stored or b"")
    return archive.registry.state.cipher(_KEY).decrypt(stored)


def stop(archive: Archive, rollout: int) -> None:
    """Send no more of a rollout. Nodes that have the whole file go on to install it."""
    get(archive, rollout)
    with archive.database.writing() as connection:
        _end(connection, rollout, "stopped", "stopped by the operator")


def get(archive: Archive, rollout: int) -> Rollout:
    row = archive.row(_ROLLOUTS.where(rollouts.c.id == rollout))
    if row is None:
        raise NotFoundError(f"there is no rollout {rollout}")
    return _describe(archive, row)


def recent(archive: Archive, limit: int, before: int | None = None) -> list[Rollout]:
    query = _ROLLOUTS.order_by(rollouts.c.id.desc()).limit(limit)
    rows = archive.rows(query if before is None else query.where(rollouts.c.id < before))
    return [_describe(archive, row) for row in rows]


def advance(connection: Connection, rollout: int, now: float) -> None:
    """Stop a rollout that has gone wrong, finish it, or offer it to more devices."""
    running = rollouts.c.id == rollout, rollouts.c.state == "running"
    first = connection.scalar(select(rollouts.c.first).where(*running).with_for_update())
    if first is None:
        return
    rows = connection.execute(
        select(updates).where(updates.c.rollout_id == rollout).order_by(updates.c.place)
    ).all()
    # Other refusals are about one node, and the next takes its place.
    if bad := next((r for r in rows if r.state == "reverted" or r.reason == "signature"), None):
        what = "reverted" if bad.state == "reverted" else "refused the signature"
        _end(connection, rollout, "stopped", f"{bad.device} {what}")
        return
    counts = Counter(row.state for row in rows)
    under_way = sum(counts[state] for state in UNDER_WAY)
    if not under_way and not counts["waiting"]:
        _end(connection, rollout, "done", "")
        return
    if counts["installed"] < first:
        places = first - counts["installed"] - under_way
    else:
        heard = (row for row in rows if row.state in UNDER_WAY and now - row.heard < SILENCE_S)
        places = MAX_AT_ONCE - sum(1 for _ in heard)
    if chosen := [row.id for row in rows if row.state == "waiting"][: max(places, 0)]:
        waiting = update(updates).where(updates.c.id.in_(chosen), updates.c.state == "waiting")
        connection.execute(waiting.values(state="offered", due=now, heard=now))


def _choose(archive: Archive, patterns: str) -> list[Summary]:
    """In the order given. Of those that a wildcard matches, the ones that are on come first."""
    names, chosen = archive.registry.names(), {}
    for pattern in map(str.strip, patterns.split(",")):
        found = summarize(archive, [name for name in names if fnmatchcase(name, pattern)])
        active = [entry for entry in found if entry.state not in ("revoked", "damaged")]
        if not active:
            raise InputError(f"no enrolled device matches {pattern!r}, revoked ones aside")
        for entry in sorted(active, key=lambda entry: entry.state not in ("streaming", "idle")):
            chosen[entry.device] = entry
    return list(chosen.values())


def _end(connection: Connection, rollout: int, state: str, reason: str) -> None:
    running = update(rollouts).where(rollouts.c.id == rollout, rollouts.c.state == "running")
    connection.execute(running.values(state=state, reason=reason, content=None))
    unsent = updates.c.rollout_id == rollout, updates.c.state.in_(("waiting", *DOWNLOADING))
    _cancel(connection, "", *unsent)


def _cancel(connection: Connection, reason: str, *conditions: ColumnElement[bool]) -> None:
    connection.execute(
        update(updates).where(*conditions).values(state="cancelled", reason=reason, due=None)
    )


def _describe(archive: Archive, row: AnyRow) -> Rollout:
    query = select(updates).where(updates.c.rollout_id == row.id).order_by(updates.c.place)
    entries = archive.rows(query)
    state, reason = row.state, row.reason
    if state == "running":
        reason = _hindrance(archive, entries, row.first)
    elif state == "done":
        state, reason = _outcome(entries)
    return Rollout(
        id=row.id,
        target="image" if row.target == Target.IMAGE else "model",
        file_version=row.version,
        size=row.size,
        first=row.first,
        state=state,
        reason=reason,
        created=moment(row.created),
        devices=[Progress(**entry._asdict(), explanation=_explain(entry)) for entry in entries],
    )


def _explain(entry: AnyRow) -> str:
    return _REFUSALS.get(entry.reason, entry.reason)


def _hindrance(archive: Archive, entries: Sequence[AnyRow], first: int) -> str:
    """Only a silent device among the first few holds up others."""
    counts = Counter(entry.state for entry in entries)
    if counts["installed"] >= first or not counts["waiting"]:
        return ""
    tried = [entry for entry in entries if entry.state in UNDER_WAY]
    fleet = summarize(archive, [entry.device for entry in tried])
    off = {entry.device for entry in fleet if entry.state not in ("streaming", "idle")}
    silent = [e.device for e in tried if e.device in off or time.time() - e.heard > _STALLED_S]
    if not silent:
        return ""
    return f"no answer from {', '.join(silent)}, which holds up {counts['waiting']} more"


def _outcome(entries: Sequence[AnyRow]) -> tuple[str, str]:
    """The state and the reason of a rollout that has nothing left to do."""
    refused = [entry for entry in entries if entry.state == "refused"]
    has_installed = any(entry.state == "installed" for entry in entries)
    if not refused:
        return ("done", "") if has_installed else ("stopped", _explain(entries[0]))
    first, others = refused[0], f", and so did {len(refused) - 1} more" * (len(refused) > 1)
    reason = f"{first.device} refused it ({_explain(first) or 'without a reason'}){others}"
    return "done" if has_installed else "failed", reason
