"""Deleting frames, and keeping count of them."""

from collections import Counter

from sqlalchemy import ColumnElement, Connection, delete, select, update

from fulmine_gateway.storage.schema import devices, frames, streams


def delete_frames(connection: Connection, *conditions: ColumnElement[bool]) -> int:
    """Gives how many there were. The record of having seen them stays."""
    gone = Counter(
        connection.scalars(delete(frames).where(*conditions).returning(frames.c.stream_id))
    )
    owners = select(streams.c.device, streams.c.id).where(streams.c.id.in_(gone))
    # Rows are locked in the ledger's order: devices by name, each before its streams.
    for name, stream_id in connection.execute(owners.order_by(streams.c.device)).all():
        for key, value in ((devices.c.name, name), (streams.c.id, stream_id)):
            counted = key.table.c.deleted + gone[stream_id]
            connection.execute(update(key.table).where(key == value).values(deleted=counted))
    return gone.total()
