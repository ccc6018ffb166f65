"""What a node's command counter says of the commands that wait for it.

A device is sent nothing with a higher counter while a command waits. So a node whose counter has
reached a command's has taken it, even if the news of that went to a database that is lost since.
"""

from sqlalchemy import func, select, update

from fulmine_gateway.payloads.status import Status
from fulmine_gateway.storage.ledger import Arrival, Ledger
from fulmine_gateway.storage.schema import commands

_IS_OPEN = commands.c.state.in_(("waiting", "unknown"))


def index(ledger: Ledger, arrivals: list[Arrival]) -> None:
    """Takes status frames."""
    reports = [arrival for arrival in arrivals if arrival.content.command_counter]
    if not reports:
        return
    heard = commands.c.device.in_({arrival.device for arrival in reports})
    concerned = set(ledger.connection.scalars(select(commands.c.device).where(heard, _IS_OPEN)))
    for arrival in reports:
        if arrival.device in concerned:
            _settle(ledger, arrival.device, arrival.content)


def _settle(ledger: Ledger, device: str, status: Status) -> None:
    execute, counter = ledger.connection.execute, status.command_counter
    own, waiting = commands.c.device == device, commands.c.state == "waiting"
    settle = update(commands).values(settled=ledger.now, due=None, body=None)

    outcome = "taken" if status.takes_commands else "refused"
    named = execute(
        settle.where(own, _IS_OPEN, commands.c.counter == counter).values(state=outcome)
    ).rowcount
    # A counter from the future is not this database's: the node may have been past ours all along.
    is_ours = named or counter <= ledger.now * 1e6
    passed = execute(
        settle.where(own, waiting, commands.c.counter < counter).values(
            state=outcome if is_ours else "unknown"
        )
    ).rowcount
    if named or passed:
        following = select(func.min(commands.c.id)).where(own, waiting).scalar_subquery()
        execute(update(commands).where(commands.c.id == following).values(due=ledger.now))
