"""Face frames: each joins the queue of those to recognise, which is too slow to do here."""

from fulmine_gateway.storage.bulk import insert_rows
from fulmine_gateway.storage.ledger import Arrival, Ledger
from fulmine_gateway.storage.schema import faces


def index(ledger: Ledger, arrivals: list[Arrival]) -> None:
    rows = [
        {"stream_id": ledger.stream(device, header.stream).id, "sequence": header.sequence}
        for device, header, *_ in arrivals
    ]
    insert_rows(ledger.connection, faces, rows)
