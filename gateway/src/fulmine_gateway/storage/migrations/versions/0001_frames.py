"""Devices, streams, frames, seizures and alerts."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def _id() -> sa.Column[Any]:
    return sa.Column("id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True)


def _required(kind: Any, *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name in names]


def _stream() -> sa.Column[Any]:
    return sa.Column("stream_id", sa.BigInteger, sa.ForeignKey("streams.id"), nullable=False)


def _device() -> sa.Column[Any]:
    return sa.Column("device", sa.String, sa.ForeignKey("devices.name"), nullable=False)


def _index_frames(name: str, columns: list[str], where: str) -> None:
    condition = sa.text(where)
    op.create_index(name, "frames", columns, sqlite_where=condition, postgresql_where=condition)


def upgrade() -> None:
    op.create_table(
        "devices",
        sa.Column("name", sa.String, primary_key=True),
        *_required(sa.BigInteger, "stored", "duplicates", "rejected", "unusable"),
        *_required(sa.String, "missing"),
        sa.Column("last_seen", sa.Double),
        sa.Column("generation", sa.Integer),
    )
    op.create_table(
        "rejections",
        _device(),
        *_required(sa.String, "reason"),
        *_required(sa.BigInteger, "frames"),
        *_required(sa.Double, "last_seen"),
        sa.PrimaryKeyConstraint("device", "reason"),
    )
    op.create_table(
        "streams",
        _id(),
        _device(),
        *_required(sa.BigInteger, "stream", "stored"),
        *_required(sa.String, "length"),
        *_required(sa.Double, "first_seen", "started"),
        sa.Column("status", sa.JSON),
        sa.Column("status_sequence", sa.BigInteger),
    )
    op.create_index("streams_identity", "streams", ["stream", "device"], unique=True)
    op.create_index("streams_order", "streams", ["device", "first_seen"])
    op.create_table(
        "gaps",
        _stream(),
        *_required(sa.BigInteger, "last", "first"),
        sa.PrimaryKeyConstraint("stream_id", "last"),
    )
    op.create_table(
        "frames",
        _id(),
        *_required(sa.BigInteger, "stream_id", "sequence", "time_us"),
        *_required(sa.SmallInteger, "kind"),
        *_required(sa.Integer, "length", "generation"),
        *_required(sa.Double, "received"),
        *_required(sa.Boolean, "usable"),
        sa.Column("position", sa.Double),
        *_required(sa.LargeBinary, "data"),
    )
    op.create_index("frames_identity", "frames", ["stream_id", "sequence"], unique=True)
    _index_frames("frames_kind", ["stream_id", "kind", "sequence"], "kind != 1")
    _index_frames("frames_position", ["stream_id", "position"], "position IS NOT NULL")
    if op.get_bind().dialect.name == "postgresql":
        # Ciphertext does not compress, so do not try.
        op.execute("ALTER TABLE frames ALTER COLUMN data SET STORAGE EXTERNAL")
    op.create_table(
        "seizures",
        _stream(),
        *_required(sa.Double, "end_s", "start_s", "received"),
        sa.PrimaryKeyConstraint("stream_id", "end_s"),
    )
    op.create_table(
        "alerts",
        _id(),
        _stream(),
        *_required(sa.String, "kind"),
        *_required(sa.Double, "position", "created"),
        *_required(sa.Integer, "attempts"),
        sa.Column("due", sa.Double),
        sa.Column("delivered", sa.Double),
        sqlite_autoincrement=True,
    )
    op.create_index("alerts_due", "alerts", ["due"])
    op.create_index("alerts_stream", "alerts", ["stream_id"])
