"""`fulmine compare`: engine against engine."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from fulmine.emulators.base import Emulator
from fulmine.launch.options import Engine
from fulmine.measure.compare import SIZES, Mode, Row, run
from fulmine.measure.compare.designs import DESIGNS
from fulmine.measure.pages import Page, check_page, figure
from fulmine_base.outputs import ForceOption, JsonOption, print_json
from fulmine_base.progress import say


def compare(
    engines: Annotated[
        list[Engine] | None, typer.Option("--engine", help="An engine to run; default all.")
    ] = None,
    sizes: Annotated[
        list[int] | None,
        typer.Option("--size", metavar="BYTES", help="A message size; default 16 to 16,384."),
    ] = None,
    mode: Annotated[Mode, typer.Option(case_sensitive=False, help="AES-128's mode.")] = Mode.ECB,
    emulator: Annotated[Emulator, typer.Option(help="What runs the board.")] = Emulator.RENODE,
    out: Page = Path("compare.html"),
    as_json: JsonOption = False,
    force: ForceOption = False,
) -> None:
    """Encrypt the same messages on every engine and in software, and plot time and energy."""
    from fulmine.launch.session import stop_on_signals
    from fulmine.measure.compare import page

    stop_on_signals()
    check_page(out, force=force)
    rows = run(engines or list(Engine), sizes or SIZES, mode, emulator)
    if as_json:
        print_json(asdict(row) for row in rows)
    else:
        _print_tables(rows)
    page.write(out, rows)
    say(f"Wrote {out}.")


def _print_tables(rows: list[Row]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table

    console = Console(markup=False, highlight=False)
    engines = list(dict.fromkeys(row.engine for row in rows))
    sizes = sorted({row.bytes for row in rows})
    for title, column in (("latency, µs", "latency_us"), ("energy, µJ", "energy_uj")):
        numbers = (Column(f"{size:,} B", justify="right") for size in sizes)
        table = Table(title, *numbers, box=box.SIMPLE_HEAD)
        for engine in engines:
            own = (getattr(row, column) for row in rows if row.engine == engine)
            table.add_row(engine, *map(figure, own))
        console.print(table)

    clocks = (Column(title, justify="right") for title in ("MHz here", "in its paper"))
    table = Table("engine", *clocks, "process", "", box=box.SIMPLE_HEAD)
    for engine in engines:
        design = DESIGNS[Engine(engine)]
        megahertz = f"{design.clock_mhz:,g}", f"{design.paper_clock_mhz:,g}"
        table.add_row(engine, *megahertz, design.process, design.remark)
    console.print(table)
    console.print("Clocks and processes differ, and nothing is rescaled.")
