"""A node's modelled power over time, from the totals in its status frames."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from itertools import groupby, pairwise
from operator import attrgetter

from fastapi import APIRouter
from pydantic import BaseModel, Field

from fulmine_gateway.features.alerts import moment
from fulmine_gateway.identity.registry import NotFoundError
from fulmine_gateway.payloads.status import decode
from fulmine_gateway.storage.archive import Archive, DamagedError, Stream
from fulmine_gateway.web.context import API, Document, Gateway, Limit, NamedDevice
from fulmine_gateway.web.routes.frames import Cursor, FrameEntry, Selection, list_frames
from fulmine_gateway.wire.frame import Kind

router = APIRouter(prefix=f"{API}/devices/{{name}}/power", tags=["cost"])

# A command brings a status out of turn. A shorter interval would show one burst of work.
_SHORTEST_S = 10.0


class Interval(BaseModel):
    stream: str
    ended: datetime
    modelled_s: float = Field(description="Its length")
    energy_uj: float
    regions_uj: dict[str, float] = Field(description="Parts of that energy")
    has_start_up: bool = Field(description="It began with the stream's first frame")


class PowerPage(Document):
    intervals: list[Interval]
    next: str | None


@router.get("")
def list_power(
    gateway: Gateway, device: NamedDevice, cursor: Cursor = None, limit: Limit = 100
) -> PowerPage:
    """What the node spent between its status frames, newest first."""
    # The status after the page's last is where that interval began.
    selection = Selection(kind=Kind.STATUS, order="newest", limit=limit + 1, cursor=cursor)
    page = list_frames(gateway, device, selection)
    intervals: list[Interval] = []
    for name, entries in groupby(page.frames, attrgetter("stream")):
        stream = gateway.archive.stream(device.name, int(name, 16))
        totals = list(_totals(gateway.archive, stream, entries))
        is_cut = any(edge and edge.startswith(name) for edge in (cursor, page.next))
        # A stream's first few seconds are no figure, but no energy may fall between two pages.
        intervals += (i for i in _between(totals) if is_cut or i.modelled_s >= _SHORTEST_S)
    return PowerPage(intervals=intervals, next=page.next and page.frames[-2].path)


def _totals(archive: Archive, stream: Stream, entries: Iterator[FrameEntry]) -> Iterator[Interval]:
    """Each status as the interval since the board was switched on."""
    for entry in entries:
        # It may be malformed or damaged, or have been deleted since it was listed.
        with suppress(ValueError, NotFoundError, DamagedError):
            status = decode(archive.frame(stream.device, stream.stream, entry.sequence).payload)
            if status.modelled_s is not None and status.energy_uj is not None:
                made = min(stream.started + entry.time_us / 1e6, entry.received.timestamp())
                yield Interval(
                    stream=entry.stream,
                    ended=moment(made),
                    modelled_s=status.modelled_s,
                    energy_uj=status.energy_uj,
                    regions_uj=status.regions_uj,
                    has_start_up=entry.sequence == 0,
                )


def _between(totals: list[Interval]) -> Iterator[Interval]:
    bounds = totals[:1]
    for total in totals:
        if not 0 <= bounds[-1].modelled_s - total.modelled_s < _SHORTEST_S:
            bounds.append(total)
    # The oldest interval takes a rest that is too short for one of its own.
    for later, earlier in pairwise([*(bounds[:-1] or bounds), *totals[-1:]]):
        seconds, energy = later.modelled_s - earlier.modelled_s, later.energy_uj - earlier.energy_uj
        if seconds > 0 and energy >= 0:
            regions = {
                name: max(total - earlier.regions_uj.get(name, 0), 0)
                for name, total in later.regions_uj.items()
            }
            spent = {"modelled_s": seconds, "energy_uj": energy, "regions_uj": regions}
            yield later.model_copy(update=spent | {"has_start_up": earlier.has_start_up})
