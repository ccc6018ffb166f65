"""The applications' commands, and the last counter given out for each device."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("devices", sa.Column("command_counter", sa.BigInteger))
    op.create_table(
        "commands",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
        sa.Column("device", sa.String, sa.ForeignKey("devices.name"), nullable=False),
        sa.Column("counter", sa.BigInteger, nullable=False),
        sa.Column("kind", sa.SmallInteger, nullable=False),
        sa.Column("size", sa.Integer, nullable=False),
        sa.Column("state", sa.String, nullable=False),
        sa.Column("created", sa.Double, nullable=False),
        sa.Column("settled", sa.Double),
        sa.Column("due", sa.Double),
        sa.Column("body", sa.LargeBinary),
    )
    op.create_index("commands_device", "commands", ["device", "state"])
    op.create_index("commands_due", "commands", ["due"])
