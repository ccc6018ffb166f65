"""Rollouts, and each device's part in them."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "rollouts",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
        sa.Column("target", sa.SmallInteger, nullable=False),
        sa.Column("version", sa.String, nullable=False),
        sa.Column("size", sa.Integer, nullable=False),
        sa.Column("sha256", sa.LargeBinary, nullable=False),
        sa.Column("first", sa.Integer, nullable=False),
        sa.Column("state", sa.String, nullable=False),
        sa.Column("reason", sa.String, nullable=False),
        sa.Column("created", sa.Double, nullable=False),
        sa.Column("content", sa.LargeBinary),
    )
    op.create_table(
        "updates",
        sa.Column("id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("rollout_id", sa.BigInteger, sa.ForeignKey("rollouts.id"), nullable=False),
        sa.Column("device", sa.String, nullable=False),
        sa.Column("place", sa.Integer, nullable=False),
        sa.Column("state", sa.String, nullable=False),
        sa.Column("offset", sa.Integer, nullable=False),
        sa.Column("reason", sa.String, nullable=False),
        sa.Column("due", sa.Double),
        sa.Column("heard", sa.Double),
        sa.Column("report_stream_id", sa.BigInteger),
        sa.Column("report_sequence", sa.BigInteger),
    )
    op.create_index("updates_rollout", "updates", ["rollout_id", "place"])
    op.create_index("updates_device", "updates", ["device"])
    op.create_index("updates_due", "updates", ["due"])
