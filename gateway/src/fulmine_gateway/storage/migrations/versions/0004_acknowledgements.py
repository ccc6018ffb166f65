"""When an alert was acknowledged, and how many stored frames have been deleted."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("alerts", sa.Column("acknowledged", sa.Double))
    op.create_index("alerts_acknowledged", "alerts", ["acknowledged"])
    for table in ("devices", "streams"):
        op.add_column(
            table, sa.Column("deleted", sa.BigInteger, nullable=False, server_default="0")
        )
    op.execute(
        "UPDATE streams SET deleted = "
        "stored - (SELECT count(*) FROM frames WHERE frames.stream_id = streams.id)"
    )
    op.execute(
        "UPDATE devices SET deleted = "
        "(SELECT coalesce(sum(streams.deleted), 0) FROM streams WHERE streams.device = name)"
    )
