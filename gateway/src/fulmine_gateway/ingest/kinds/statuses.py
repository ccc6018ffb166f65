"""Status frames: they describe a node, and tie its stream to the one before and to wall time."""

from sqlalchemy import select, update

from fulmine_gateway.ingest.kinds import commands
from fulmine_gateway.payloads import status
from fulmine_gateway.storage.ledger import Arrival, Ledger
from fulmine_gateway.storage.schema import streams

_INSTANT_S = 0.001


def index(ledger: Ledger, arrivals: list[Arrival]) -> None:
    for arrival in arrivals:
        _note(ledger, arrival)
    commands.index(ledger, arrivals)


def _note(ledger: Ledger, arrival: Arrival) -> None:
    report: status.Status = arrival.content
    header = arrival.header

    def before(time: float, elapsed_us: int) -> float:
        # At full speed the node's clock says nothing about wall time.
        return time if report.full_speed else max(time - elapsed_us / 1e6, 0)

    this = streams.c.id == ledger.stream(arrival.device, header.stream).id
    row = ledger.connection.execute(select(streams).where(this)).one()
    started = min(row.started, before(ledger.now, header.time_us))
    change = update(streams).where(this).values(started=started)
    if row.status_sequence is None or header.sequence > row.status_sequence:
        change = change.values(status=report.model_dump(), status_sequence=header.sequence)
    ledger.connection.execute(change)

    if report.previous_stream is None or int(report.previous_stream, 16) == header.stream:
        return
    previous = ledger.stream(arrival.device, int(report.previous_stream, 16))
    ledger.extend(previous, report.previous_frames)
    for column, latest in (
        (streams.c.started, before(started, report.previous_us)),
        (streams.c.first_seen, row.first_seen - _INSTANT_S),
    ):
        too_late = update(streams).where(streams.c.id == previous.id, column > latest)
        ledger.connection.execute(too_late.values({column: latest}))
