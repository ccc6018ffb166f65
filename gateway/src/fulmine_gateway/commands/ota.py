"""`ota`: updates over the air."""

import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fulmine_base.errors import FulmineError, InputError, TimedOutError
from fulmine_base.outputs import JsonOption, print_json
from fulmine_gateway.commands import (
    DEFAULT_STATE,
    DatabaseOption,
    StateOption,
    TimeoutOption,
    open_archive,
)
from fulmine_gateway.identity.state import State

if TYPE_CHECKING:
    from fulmine_gateway.features.updates.rollouts import Progress, Rollout
    from fulmine_gateway.storage.archive import Archive

ota = typer.Typer(help="Update firmware and models over the air.", no_args_is_help=True)

RolloutArgument = Annotated[int, typer.Argument(min=0, max=2**63 - 1, help="Its number.")]


@ota.command()
def push(
    name: Annotated[
        str, typer.Argument(metavar="NAME", help="A device, or several as in 'a,b' or 'ward-*'.")
    ],
    image: Annotated[
        Path, typer.Argument(metavar="IMAGE", help="A signed image, a sysbuild folder or a model.")
    ],
    state: StateOption = DEFAULT_STATE,
    first: Annotated[
        int, typer.Option(min=1, max=1000, help="This many must install it before the rest get it.")
    ] = 1,
    key: Annotated[
        Path | None, typer.Option(metavar="PEM", help="The key that must have signed the image.")
    ] = None,
    wait: Annotated[bool, typer.Option("--wait", help="Follow the rollout to its end.")] = False,
    timeout: TimeoutOption = None,
    database: DatabaseOption = None,
) -> None:
    """Check a signed image or a model, and have the gateway send it to devices."""
    from fulmine_gateway.features.updates import package, rollouts
    from fulmine_gateway.payloads.update import Target

    folder = State(state, create=False)
    key = key or package.trusted_key(folder)
    checked = package.check(_read(image, package.MAX_BYTES + 1), key)
    if checked.target == Target.IMAGE and key is None:
        print("No signing key is known here, so only the nodes will check the signature.")
    with open_archive(state, database) as archive:
        rollout = rollouts.get(archive, rollouts.start(archive, checked, name, first))
        print(_title(rollout), flush=True)
        if wait or timeout is not None:
            _follow(archive, rollout.id, timeout)
        else:
            print("`ota status` and the dashboard show its progress.")


@ota.command()
def status(
    state: StateOption = DEFAULT_STATE,
    as_json: JsonOption = False,
    database: DatabaseOption = None,
) -> None:
    """Show the last ten rollouts, newest first."""
    from fulmine_gateway.features.updates import rollouts

    with open_archive(state, database) as archive:
        found = rollouts.recent(archive, 10)
    if as_json:
        print_json(rollout.model_dump(mode="json") for rollout in found)
        return
    if not found:
        print("There has been no rollout; `ota push` starts one.")
    for rollout in found:
        print(_title(rollout), *(_line(rollout, entry) for entry in rollout.devices), sep="\n")


@ota.command()
def stop(
    rollout: RolloutArgument, state: StateOption = DEFAULT_STATE, database: DatabaseOption = None
) -> None:
    """Send no more of a rollout. Nodes that have the whole file go on to install it."""
    from fulmine_gateway.features.updates import rollouts

    with open_archive(state, database) as archive:
        rollouts.stop(archive, rollout)
        print(_title(rollouts.get(archive, rollout)))


@ota.command()
def trust(
    key: Annotated[Path, typer.Argument(metavar="PEM", help="A signing key, or its public half.")],
    state: StateOption = DEFAULT_STATE,
) -> None:
    """Check every uploaded image against this key. Only its public half is kept."""
    from fulmine_gateway.features.updates import package

    package.trust(State(state), key)
    print(f"Images must now be signed with {key}")


def _read(path: Path, limit: int) -> bytes:
    if path.is_dir():
        found = [*path.glob("*/zephyr/zephyr.signed.bin"), *path.glob("zephyr/zephyr.signed.bin")]
        if len(found) != 1:
            raise InputError(f"{path} holds {len(found)} signed images; name the file itself")
        path = found[0]
    try:
        with path.open("rb") as file:
            return file.read(limit)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error


def _follow(archive: "Archive", number: int, timeout_s: float | None) -> None:
    from fulmine_gateway.features.updates import rollouts

    began, shown = time.monotonic(), dict[str, str]()
    while True:
        rollout = rollouts.get(archive, number)
        if rollout.state == "running" and rollout.reason not in ("", shown.get("")):
            shown[""] = rollout.reason
            print(_title(rollout), flush=True)
        for entry in rollout.devices:
            if shown.get(entry.device) != (line := _line(rollout, entry)):
                shown[entry.device] = line
                print(line, flush=True)
        if rollout.state != "running":
            break
        if timeout_s is not None and time.monotonic() - began > timeout_s:
            raise TimedOutError(f"rollout {number} is not over yet; it goes on")
        time.sleep(0.5)
    if failed := [entry for entry in rollout.devices if entry.state != "installed"]:
        cause = rollout.reason or _line(rollout, failed[0]).strip()
        raise FulmineError(f"{len(failed)} of {len(rollout.devices)} did not install it: {cause}")


def _title(rollout: "Rollout") -> str:
    state = f"{rollout.state}: {rollout.reason}" if rollout.reason else rollout.state
    return f"Rollout {rollout.id}: {rollout.target} {rollout.file_version}, {state}"


def _line(rollout: "Rollout", entry: "Progress") -> str:
    detail = entry.reason
    if entry.state == "receiving":
        detail = f"{100 * entry.offset // rollout.size}%"
    elif entry.explanation != entry.reason:
        detail += f": {entry.explanation}"
    return f"  {entry.device}: {entry.state}" + (f" ({detail})" if detail else "")
