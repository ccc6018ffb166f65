"""`fulmine validate`: the model against the papers, and against a real core's RTL."""

from dataclasses import asdict
from typing import Annotated

import typer

from fulmine.emulators.base import Emulator
from fulmine.launch.options import Options
from fulmine.measure.validate import Row, figure, notes, percent, summary
from fulmine_base.errors import InputError
from fulmine_base.outputs import JsonOption, print_json


def validate(
    parts: Annotated[
        list[str] | None, typer.Argument(metavar="[PART]...", help="Parts to run; default all.")
    ] = None,
    as_json: JsonOption = False,
    emulator: Annotated[Emulator, typer.Option(help="What runs the board.")] = Emulator.RENODE,
) -> None:
    """Run firmware for each figure of the papers and of a real core, and compare."""
    from fulmine.measure.validate.suite import PARTS

    for part in parts or ():
        if part not in PARTS:
            raise InputError(f"no part is called {part!r}; there are: {', '.join(PARTS)}")
    rows = [row for part in parts or PARTS for row in PARTS[part](Options(emulator=emulator))]
    if as_json:
        print_json(asdict(row) | {"error": row.error} for row in rows)
    else:
        _print_table(rows)


def _print_table(rows: list[Row]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table

    console = Console(markup=False, highlight=False)
    numbers = notes(rows)
    for system, group in dict.fromkeys((row.system, row.group) for row in rows):
        reference = "RTL" if group == "cores" else "paper"
        figures = (Column(title, justify="right") for title in (reference, "model", "error"))
        title = f"{system}: {group}"
        table = Table(title, "source", "unit", *figures, "kind", "note", box=box.SIMPLE_HEAD)
        own = [row for row in rows if (row.system, row.group) == (system, group)]
        for row in own:
            cells = f"{row.paper:,g}", figure(row.model), percent(row.error), row.kind
            table.add_row(row.what, row.source, row.unit, *cells, str(numbers.get(row.note, "")))
        console.print(table)
        console.print(f"Predicted: {summary(own, 'predicted')}.")
        console.print(f"Fitted: {summary(own, 'fitted')}.\n")
    for note, number in numbers.items():
        console.print(f"{number}. {note}")
