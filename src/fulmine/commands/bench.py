"""`fulmine bench`: speed against peers."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from fulmine.measure.bench import Options, Row
from fulmine_base.outputs import JsonOption, print_json


def bench(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[NAME]...", help="Rows to measure; default all.")
    ] = None,
    as_json: JsonOption = False,
    repeats: Annotated[int, typer.Option(min=1, help="Measurements of each side.")] = 5,
    quick: Annotated[
        bool, typer.Option("--quick", help="One short measurement, too rough to quote.")
    ] = False,
    recording: Annotated[
        Path | None, typer.Option("--input", help="The EEG rows' recording; default synthetic.")
    ] = None,
) -> None:
    """Measure speed against peers, side by side."""
    from fulmine.measure.bench.suite import measure, row_names

    options = Options(frozenset(names or row_names()), 1 if quick else repeats, quick, recording)
    rows = list(measure(options))
    if as_json:
        print_json(asdict(row) for row in rows)
    else:
        _print_table(rows)


def _print_table(rows: list[Row]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table

    numbers = (Column(title, justify="right") for title in ("ours", "peer", "ratio", "spread"))
    table = Table(Column("name", no_wrap=True), "unit", *numbers, "against", box=box.SIMPLE_HEAD)
    for row in rows:
        figures = f"{row.ours:,.1f}", f"{row.peer:,.1f}", f"{row.ratio:.2f}"
        spread = f"{row.ratio_min:.2f}–{row.ratio_max:.2f}"
        table.add_row(row.name, row.unit, *figures, spread, row.peer_name)
    Console(markup=False).print(table)
