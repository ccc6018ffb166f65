"""What the gateway does with each kind of frame beyond storing it: one module, with a `HANDLER`.

A kind without a module is stored as opaque bytes.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

from sqlalchemy import Connection

from fulmine_gateway import plugins
from fulmine_gateway.frame import Kind
from fulmine_gateway.storage.ledger import Arrival, Ledger


@dataclass(frozen=True)
class Handler:
    kind: Kind
    # Checks a payload and gives the arrival's `content`. ValueError marks the frame as unusable.
    read: Callable[[bytes], Any]
    # From the content: how many seconds into the stream's recording the frame lies.
    position: Callable[[Any], float] | None = None
    # Notes a batch's new, usable frames in the kind's own tables, in the frames' transaction.
    index: Callable[[Ledger, list[Arrival]], None] | None = None
    # Deletes such notes if they are from before a time.
    expire: Callable[[Connection, float], None] | None = None


@cache
def handlers() -> dict[int, Handler]:
    return {module.HANDLER.kind: module.HANDLER for module in plugins.modules(__name__)}
