"""A row for each face frame, to keep its embeddings. Those stored so far wait for theirs."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.create_table(
        "faces",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
        sa.Column("stream_id", sa.BigInteger, nullable=False),
        sa.Column("sequence", sa.BigInteger, nullable=False),
        sa.Column("sealed", sa.LargeBinary),
    )
    op.execute(
        "INSERT INTO faces (stream_id, sequence) SELECT stream_id, sequence FROM frames "
        "WHERE kind = 2 AND kind != 1 AND usable ORDER BY id"
    )
    op.create_index("faces_identity", "faces", ["stream_id", "sequence"], unique=True)
    pending = sa.text("sealed IS NULL")
    op.create_index(
        "faces_pending", "faces", ["id"], sqlite_where=pending, postgresql_where=pending
    )
