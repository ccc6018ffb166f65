"""Unusable stretches of EEG, and the episodes that alerts go by."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def _create_stretches(name: str, *more: sa.Column[float] | sa.Column[bool]) -> None:
    op.create_table(
        name,
        sa.Column("stream_id", sa.BigInteger, sa.ForeignKey("streams.id"), primary_key=True),
        sa.Column("end_s", sa.Double, primary_key=True),
        sa.Column("start_s", sa.Double, nullable=False),
        sa.Column("received", sa.Double, nullable=False),
        *more,
    )


def upgrade() -> None:
    _create_stretches("unusable_eeg")
    _create_stretches(
        "episodes",
        sa.Column("marked_s", sa.Double, nullable=False),
        sa.Column("is_event", sa.Boolean, nullable=False),
    )
    # Every stored seizure has had its alert, however short it was.
    op.execute(
        "INSERT INTO episodes (stream_id, end_s, start_s, received, marked_s, is_event) "
        "SELECT stream_id, end_s, start_s, received, end_s - start_s, TRUE FROM seizures"
    )
