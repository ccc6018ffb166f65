"""`person`: the people whom the gateway recognises."""

import math
import sys
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fulmine_base.errors import InputError
from fulmine_gateway.commands import DEFAULT_STATE, DatabaseOption, StateOption, open_archive
from fulmine_gateway.identity.state import State

if TYPE_CHECKING:
    from fulmine_gateway.features.faces.people import People
    from fulmine_gateway.features.faces.sightings import Seen, Sightings
    from fulmine_gateway.storage.archive import Archive

PersonArgument = Annotated[str, typer.Argument(metavar="NAME", help="The person's name.")]
YesOption = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")]

_PREVIEWED = 10
_LONG_BACKLOG = 50

people = typer.Typer(help="Enrol people for face recognition.", no_args_is_help=True)


@people.command()
def add(
    name: PersonArgument,
    photos: Annotated[
        list[Path], typer.Argument(metavar="PHOTO...", help="Each shows this face and no other.")
    ],
    yes: YesOption = False,
    state: StateOption = DEFAULT_STATE,
) -> None:
    """Enrol a person, or add photos of one, also while serving."""
    from fulmine_base.photo import open_photo
    from fulmine_gateway.features.faces.people import People, clean_name, portrait_in

    name = clean_name(name)
    portraits = [portrait_in(open_photo(path, str(path)), str(path)) for path in photos]
    enrolled = People(State(state))
    doubts = "" if yes else "; ".join(enrolled.doubts(name, portraits))
    if not yes and sys.stdin.isatty():
        if doubts:
            typer.confirm(f"Careful: {doubts}. Enrol as {name} anyway?", abort=True)
        elif enrolled.has(name):
            typer.confirm(f"{name} is already enrolled. Add to their portraits?", abort=True)
    elif doubts:
        raise InputError(f"{doubts}; add --yes to enrol as {name} anyway")
    person = enrolled.enrol(name, portraits)
    print(f"Enrolled {person.name}; portraits: {len(person.portraits)}")


@people.command("list")
def list_people(state: StateOption = DEFAULT_STATE) -> None:
    """Print each person's name and number of portraits."""
    for person in _people(state).all():
        print(f"{person.name}\t{len(person.portraits)}")


@people.command()
def rename(
    name: PersonArgument,
    new_name: Annotated[str, typer.Argument(metavar="NEW", help="A name that nobody else has.")],
    state: StateOption = DEFAULT_STATE,
) -> None:
    """Give a person another name. Their sightings follow."""
    print(f"Renamed to {_people(state).rename(name, new_name).name}")


@people.command()
def portraits(name: PersonArgument, state: StateOption = DEFAULT_STATE) -> None:
    """Print the id of each of a person's portraits, in the order in which they were added."""
    print(*_people(state).get(name).portrait_ids, sep="\n")


@people.command()
def remove_portrait(
    name: PersonArgument,
    portrait: Annotated[str, typer.Argument(metavar="ID", help="From `person portraits`.")],
    state: StateOption = DEFAULT_STATE,
) -> None:
    """Remove one of a person's portraits. Stored frames stay."""
    person = _people(state).remove_portrait(name, portrait)
    print(f"Removed a portrait of {person.name}; portraits: {len(person.portraits)}")


@people.command()
def sightings(
    name: PersonArgument,
    limit: Annotated[int, typer.Option(min=1, help="The most frames to list.")] = 100,
    state: StateOption = DEFAULT_STATE,
    database: DatabaseOption = None,
) -> None:
    """Print when and where a person was seen, newest first, with each face's likeness."""
    name = _people(state).get(name).name
    with open_archive(state, database) as archive:
        found = _sightings(archive, state)
        for hit in islice(found.search(name, patience=math.inf), limit):
            for seen in found.of(name, hit):
                print(_line(seen))


@people.command()
def delete(
    name: PersonArgument,
    keep: Annotated[
        list[str] | None,
        typer.Option(metavar="FACE", help="A listed face that is someone else's. Its frame stays."),
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show what would go.")] = False,
    yes: YesOption = False,
    state: StateOption = DEFAULT_STATE,
    database: DatabaseOption = None,
) -> None:
    """Delete a person, their portraits, and every stored frame in which they are recognised."""
    from fulmine_gateway.features.faces import erasure

    with open_archive(state, database) as archive:
        found = _sightings(archive, state)
        plan = erasure.preview(found, name, keep or (), shown=_PREVIEWED, patience=math.inf)
        name = plan.person.name
        print(
            f"To delete with {name}: portraits: {len(plan.person.portraits)}; "
            f"stored frames: {plan.frames}, of which {plan.shared} also show another face"
        )
        if plan.least_alike:
            print("The least alike:", *map(_line, plan.least_alike), sep="\n  ")
        if dry_run:
            return
        # A script is taken at its word.
        if not yes and sys.stdin.isatty():
            typer.confirm("Delete them for good?", abort=True)
        frames, damaged = erasure.erase(archive, found.people, name, keep or ())
    print(f"Deleted {name}; frames: {frames}")
    if damaged:
        print(
            f"warning: skipped damaged frames: {damaged}; nobody can be recognised in them",
            file=sys.stderr,
        )


def _people(state: Path) -> "People":
    from fulmine_gateway.features.faces.people import People

    return People(State(state, create=False))


def _sightings(archive: "Archive", state: Path) -> "Sightings":
    from fulmine_gateway.features.faces.sightings import Sightings

    found = Sightings(archive, _people(state))
    if (pending := found.pending()) > _LONG_BACKLOG:
        print(f"{pending:,} frames are yet to be looked at, about ten a second", file=sys.stderr)
    return found


def _line(seen: "Seen") -> str:
    from fulmine_gateway.features.alerts import moment

    received = moment(seen.received).isoformat(timespec="seconds")
    return f"{received}\t{seen.device}/{seen.path}\t{seen.match.likeness:.3f}"
