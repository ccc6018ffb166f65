"""What the gateway does with each kind of frame beyond storing it. Other kinds stay opaque."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from fulmine_gateway.ingest.events import Rule
from fulmine_gateway.ingest.kinds import faces, seizures, statuses, updates
from fulmine_gateway.payloads import eeg, face, label, status, update
from fulmine_gateway.storage.ledger import Arrival, Ledger
from fulmine_gateway.wire.frame import Kind


@dataclass(frozen=True)
class Handler:
    # Checks a payload and gives the arrival's `content`. ValueError marks the frame as unusable.
    read: Callable[[bytes], Any]
    # From the content: how many seconds into the stream's recording the frame lies.
    position: Callable[[Any], float] | None = None
    # Notes a batch's new, usable frames in the kind's own tables, in the frames' transaction.
    index: Callable[[Ledger, list[Arrival]], None] | None = None


HANDLERS: dict[int, Handler] = {
    Kind.EEG: Handler(eeg.check, lambda window: window.start_s),
    Kind.FACE: Handler(lambda payload: face.decode(payload).frame, index=faces.index),
    Kind.LABEL: Handler(label.decode),
    Kind.STATUS: Handler(status.decode, index=statuses.index),
    Kind.UPDATE: Handler(update.decode, index=updates.index),
}


def handlers(rule: Rule) -> dict[int, Handler]:
    """For a gateway that finds seizures by this rule."""
    index = partial(seizures.index, rule=rule)
    return HANDLERS | {Kind.EEG: replace(HANDLERS[Kind.EEG], index=index)}
