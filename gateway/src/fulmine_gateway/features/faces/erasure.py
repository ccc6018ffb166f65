"""Deleting a person with all their data."""

import heapq
import math
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sqlalchemy import or_

from fulmine_base.errors import InputError
from fulmine_gateway.features.faces.people import People, Person
from fulmine_gateway.features.faces.sightings import Place, Seen, Sightings
from fulmine_gateway.storage.archive import Archive
from fulmine_gateway.storage.deletion import delete_frames
from fulmine_gateway.storage.schema import frames

_BATCH = 500  # short transactions, so that new frames are not kept waiting
_FACE = re.compile(r"([^/]+)/([0-9a-fA-F]{16})/([0-9]{1,20})/[0-9]+")


class Preview(NamedTuple):
    person: Person
    frames: int
    shared: int  # those that also show another face
    least_alike: list[Seen]


class Erasure(NamedTuple):
    frames: int
    damaged: int  # frames that cannot be read, and so stay


def preview(
    sightings: Sightings, name: str, keep: Iterable[str] = (), *, shown: int, patience: float
) -> Preview:
    """What `erase` would take."""
    person, spared = sightings.people.get(name), _places(sightings.archive, keep)
    found = sightings.search(person.name, patience=patience)
    hits = [hit for hit in found if hit.place not in spared]
    doubtful = heapq.nsmallest(shown, hits, key=lambda hit: hit.likeness)
    faces = [seen for hit in doubtful for seen in sightings.of(person.name, hit)]
    return Preview(person, len(hits), sum(hit.faces > 1 for hit in hits), faces)


def erase(archive: Archive, people: People, name: str, keep: Iterable[str] = ()) -> Erasure:
    """Delete the frames in which they are recognised, and then the person.

    In that order, an attempt that was interrupted can be repeated. The frames of the faces in
    `keep` stay.
    """
    person, spared = people.get(name), _places(archive, keep)
    archive.database.require_writable()
    sightings, deleted = Sightings(archive, people), 0
    # A backlog can take long, and more frames arrive meanwhile.
    for _ in range(2 if sightings.pending() else 1):
        hits = sightings.search(person.name, patience=math.inf)
        theirs = [hit.place for hit in hits if hit.place not in spared]
        for start in range(0, len(theirs), _BATCH):
            deleted += _delete(archive, theirs[start : start + _BATCH])
    people.remove(name)
    if archive.database.is_sqlite:
        # The write-ahead log still has the frames as they were stored.
        with archive.database.reading() as connection:
            connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")
    return Erasure(deleted, sightings.damaged)


def _places(archive: Archive, faces: Iterable[str]) -> set[Place]:
    places = set()
    for face in faces:
        if not (parts := _FACE.fullmatch(face)):
            raise InputError(f"a face to keep is DEVICE/STREAM/SEQUENCE/FACE, not {face[:80]!r}")
        device = archive.registry.get(parts[1]).name
        places.add(Place(archive.stream(device, int(parts[2], 16)).id, int(parts[3])))
    return places


def _delete(archive: Archive, places: Sequence[Place]) -> int:
    by_stream = defaultdict(list)
    for stream_id, sequence in places:
        by_stream[stream_id].append(sequence)
    these = or_(
        *(
            (frames.c.stream_id == stream_id) & frames.c.sequence.in_(sequences)
            for stream_id, sequences in by_stream.items()
        )
    )
    with archive.database.writing() as connection:
        return delete_frames(connection, these)
