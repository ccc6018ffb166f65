"""The tables. Times are Unix seconds. A change here needs a file in `migrations/versions`."""

from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Dialect,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    SmallInteger,
    String,
    Table,
    TypeDecorator,
    false,
    text,
)

_BIAS = 2**63


class U64(TypeDecorator[int]):
    """An unsigned 64-bit number in a signed column, shifted so that its order is kept."""

    impl = BigInteger
    cache_ok = True

    def process_bind_param(self, value: int | None, dialect: Dialect) -> int | None:
        return None if value is None else value - _BIAS

    def process_result_value(self, value: int | None, dialect: Dialect) -> int | None:
        return None if value is None else value + _BIAS


class HugeCount(TypeDecorator[int]):
    """A count that can pass 64 bits, as decimal text: one frame can leave 2^64 - 1 missing."""

    impl = String
    cache_ok = True

    def process_bind_param(self, value: int | None, dialect: Dialect) -> str | None:
        return None if value is None else str(value)

    def process_result_value(self, value: str | None, dialect: Dialect) -> int | None:
        return None if value is None else int(value)


def _id() -> Column[Any]:
    # SQLite numbers rows by itself only under this type, which is 64 bits wide there.
    return Column("id", BigInteger().with_variant(Integer, "sqlite"), primary_key=True)


def _required(name: str, kind: Any) -> Column[Any]:
    return Column(name, kind, nullable=False)


def _deleted() -> Column[Any]:
    """How many of the `stored` frames have been deleted since."""
    return Column("deleted", BigInteger, nullable=False, server_default="0")


metadata = MetaData()

devices = Table(
    "devices",
    metadata,
    Column("name", String, primary_key=True),
    _required("stored", BigInteger),
    _required("duplicates", BigInteger),
    _required("rejected", BigInteger),
    _required("unusable", BigInteger),
    _required("missing", HugeCount),
    Column("last_seen", Double),
    Column("generation", Integer),  # of the keys that sealed the last new frame
    _deleted(),
    Column("command_counter", U64),  # the last one given out
)

rejections = Table(
    "rejections",
    metadata,
    Column("device", ForeignKey("devices.name"), primary_key=True),
    Column("reason", String, primary_key=True),
    _required("frames", BigInteger),
    _required("last_seen", Double),
)

# A stream's `length` and its gaps say which sequence numbers have been seen. They outlive the
# frames, so that a replay is still known as one.
streams = Table(
    "streams",
    metadata,
    _id(),
    Column("device", ForeignKey("devices.name"), nullable=False),
    _required("stream", U64),
    _required("length", HugeCount),
    _required("stored", BigInteger),
    _required("first_seen", Double),  # orders the streams; moved back if a successor came first
    _required("started", Double),  # the latest time at which it can have begun
    Column("status", JSON(none_as_null=True)),
    Column("status_sequence", U64),
    Column("synthetic", Boolean, nullable=False, server_default=false()),  # the demo's own EEG
    _deleted(),
    Index("streams_identity", "stream", "device", unique=True),
    Index("streams_order", "device", "first_seen"),
)

gaps = Table(
    "gaps",
    metadata,
    Column("stream_id", BigInteger, ForeignKey("streams.id"), primary_key=True),
    Column("last", U64, primary_key=True),
    _required("first", U64),
)

# EEG frames are the bulk, and have a position. This keeps the few others quick to find.
NOT_EEG = text("kind != 1")
POSITIONED = text("position IS NOT NULL")

frames = Table(
    "frames",
    metadata,
    _id(),
    # No foreign key: streams are never deleted, and checking one would slow every insert.
    _required("stream_id", BigInteger),
    _required("sequence", U64),
    _required("kind", SmallInteger),
    _required("time_us", U64),
    _required("length", Integer),
    _required("received", Double),
    _required("generation", Integer),
    _required("usable", Boolean),
    Column("position", Double),  # seconds into the stream's recording
    _required("data", LargeBinary),  # as received, so still encrypted
    Index("frames_identity", "stream_id", "sequence", unique=True),
    Index("frames_received", "received"),
    Index(
        "frames_kind",
        "stream_id",
        "kind",
        "sequence",
        sqlite_where=NOT_EEG,
        postgresql_where=NOT_EEG,
    ),
    Index(
        "frames_position",
        "stream_id",
        "position",
        sqlite_where=POSITIONED,
        postgresql_where=POSITIONED,
    ),
)

PENDING = text("sealed IS NULL")

# A row for each usable face frame, made and deleted with it.
faces = Table(
    "faces",
    metadata,
    _id(),
    _required("stream_id", BigInteger),
    _required("sequence", U64),
    Column("sealed", LargeBinary),  # its faces' embeddings, encrypted, once they are worked out
    Index("faces_identity", "stream_id", "sequence", unique=True),
    Index("faces_pending", "id", sqlite_where=PENDING, postgresql_where=PENDING),
)


def _stretches(name: str, *more: Column[Any]) -> Table:
    """Parts of streams' recordings that do not overlap."""
    return Table(
        name,
        metadata,
        Column("stream_id", BigInteger, ForeignKey("streams.id"), primary_key=True),
        Column("end_s", Double, primary_key=True),
        _required("start_s", Double),
        _required("received", Double),
        *more,
    )


seizures = _stretches("seizures")  # runs of marked windows
unusable_eeg = _stretches("unusable_eeg")
# Runs that nearly meet. One is an event, or part of one, from when it is long enough.
episodes = _stretches("episodes", _required("marked_s", Double), _required("is_event", Boolean))

alerts = Table(
    "alerts",
    metadata,
    _id(),
    Column("stream_id", BigInteger, ForeignKey("streams.id"), nullable=False),
    _required("kind", String),
    _required("position", Double),
    _required("created", Double),
    _required("attempts", Integer),
    Column("due", Double),  # of the next try at the webhook; empty if there will be none
    Column("delivered", Double),
    Column("acknowledged", Double),
    Index("alerts_acknowledged", "acknowledged"),
    Index("alerts_due", "due"),
    Index("alerts_stream", "stream_id"),
    sqlite_autoincrement=True,  # receivers know an alert by its id, so none is used twice
)

rollouts = Table(
    "rollouts",
    metadata,
    _id(),
    _required("target", SmallInteger),
    _required("version", String),
    _required("size", Integer),
    _required("sha256", LargeBinary),
    _required("first", Integer),
    _required("state", String),
    _required("reason", String),
    _required("created", Double),
    Column("content", LargeBinary),  # dropped when the rollout ends
)

updates = Table(
    "updates",
    metadata,
    Column("id", U64, primary_key=True, autoincrement=False),  # the one in the node's reports
    Column("rollout_id", BigInteger, ForeignKey("rollouts.id"), nullable=False),
    _required("device", String),
    _required("place", Integer),  # in the rollout's queue
    _required("state", String),
    _required("offset", Integer),
    _required("reason", String),
    Column("due", Double),  # of the next command; equal to `heard` if a report awaits its chunks
    Column("heard", Double),  # the last report, or else the first offer
    Column("report_stream_id", BigInteger),
    Column("report_sequence", U64),
    Index("updates_rollout", "rollout_id", "place"),
    Index("updates_device", "device"),
    Index("updates_due", "due"),
)

commands = Table(
    "commands",
    metadata,
    _id(),
    Column("device", ForeignKey("devices.name"), nullable=False),
    _required("counter", U64),
    _required("kind", SmallInteger),
    _required("size", Integer),
    _required("state", String),
    _required("created", Double),
    Column("settled", Double),
    Column("due", Double),  # of the next try; only a device's oldest waiting command has one
    Column("body", LargeBinary),  # encrypted, and dropped once it is settled
    Index("commands_device", "device", "state"),
    Index("commands_due", "due"),
)
