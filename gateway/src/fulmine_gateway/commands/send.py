"""`device send` and `device commands`: commands for a node's application."""

import time
from typing import TYPE_CHECKING, Annotated

import typer

from fulmine_base.errors import FulmineError, TimedOutError
from fulmine_base.outputs import JsonOption, print_json
from fulmine_gateway.commands import (
    DEFAULT_STATE,
    DatabaseOption,
    NameArgument,
    StateOption,
    TimeoutOption,
    open_archive,
)
from fulmine_gateway.payloads.command import FIRST_KIND, LAST_KIND, MAX_BODY

if TYPE_CHECKING:
    from fulmine_gateway.features.commands.queue import Command
    from fulmine_gateway.storage.archive import Archive

_MEANINGS = {
    "refused": "the node's application takes no commands",
    "unknown": "it may or may not have run, and is not sent again",
}


def send(
    name: NameArgument,
    file: Annotated[
        typer.FileBinaryRead,
        typer.Argument(metavar="FILE", help="The command's body; - is standard input."),
    ],
    kind: Annotated[
        int, typer.Option(metavar="N", min=FIRST_KIND, max=LAST_KIND, help="The command's kind.")
    ],
    state: StateOption = DEFAULT_STATE,
    wait: Annotated[bool, typer.Option("--wait", help="Wait until the node has taken it.")] = False,
    timeout: TimeoutOption = None,
    database: DatabaseOption = None,
) -> None:
    """Send a command to a device's application. It is kept until the node has taken it."""
    from fulmine_gateway.features.commands import queue

    body = file.read(MAX_BODY + 1)
    with open_archive(state, database) as archive:
        command = queue.add(archive, name, kind, body)
        print(_line(command), flush=True)
        if wait or timeout is not None:
            _follow(archive, command, timeout)
        else:
            print(f"`device commands {name}` and the dashboard show when it is taken.")


def list_commands(
    name: NameArgument,
    state: StateOption = DEFAULT_STATE,
    as_json: JsonOption = False,
    database: DatabaseOption = None,
) -> None:
    """Show what became of a device's commands, newest first."""
    from fulmine_gateway.features.commands import queue

    with open_archive(state, database) as archive:
        found = queue.recent(archive, archive.registry.get(name).name, queue.MAX_WAITING)
    if as_json:
        print_json(command.model_dump(mode="json") for command in found)
    else:
        print("\n".join(map(_line, found)) or f"{name} has no command; `device send` sends one.")


def _follow(archive: "Archive", command: "Command", timeout_s: float | None) -> None:
    from fulmine_gateway.features.commands import queue

    began = time.monotonic()
    while (command := queue.get(archive, command.device, command.id)).state == "waiting":
        if timeout_s is not None and time.monotonic() - began > timeout_s:
            raise TimedOutError(f"{command.device} has not taken it yet; it goes on waiting")
        time.sleep(0.2)
    if command.state != "taken":
        raise FulmineError(f"command {command.id} is {command.state}: {_MEANINGS[command.state]}")
    print(_line(command))


def _line(command: "Command") -> str:
    since = f"{'at' if command.settled else 'since'} {command.settled or command.created:%F %T} UTC"
    meaning = f" ({_MEANINGS[command.state]})" if command.state in _MEANINGS else ""
    what = f"kind {command.kind}, {command.size} bytes"
    return f"Command {command.id} for {command.device}: {what}, {command.state} {since}{meaning}"
