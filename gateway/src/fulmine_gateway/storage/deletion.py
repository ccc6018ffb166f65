"""Deleting frames, and keeping count of them."""

from collections import Counter

from sqlalchemy import ColumnElement, Connection, bindparam, delete, select, update

from fulmine_gateway.storage.schema import devices, faces, frames, streams
from fulmine_gateway.wire.frame import Kind

_DELETE_FACES = delete(faces).where(
    faces.c.stream_id == bindparam("stream_id"), faces.c.sequence == bindparam("sequence")
)


def delete_frames(connection: Connection, *conditions: ColumnElement[bool]) -> int:
    """Gives how many there were. The record of having seen them stays."""
    deletion = delete(frames).where(*conditions)
    rows = connection.execute(deletion.returning(*frames.c["stream_id", "sequence", "kind"])).all()
    if with_faces := [row._asdict() for row in sorted(rows) if row.kind == Kind.FACE]:
        connection.execute(_DELETE_FACES, with_faces)
    gone = Counter(row.stream_id for row in rows)
    owners = select(streams.c.device, streams.c.id).where(streams.c.id.in_(gone))
    # Rows are locked in the ledger's order: devices by name, each before its streams.
    for name, stream_id in connection.execute(owners.order_by(streams.c.device)).all():
        for key, value in ((devices.c.name, name), (streams.c.id, stream_id)):
            counted = key.table.c.deleted + gone[stream_id]
            connection.execute(update(key.table).where(key == value).values(deleted=counted))
    return gone.total()
