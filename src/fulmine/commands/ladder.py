"""`fulmine ladder`: what each core and engine gains a sample, as a page."""

from pathlib import Path
from typing import Annotated

import typer

from fulmine.emulators.base import Emulator
from fulmine.launch.options import Options
from fulmine.measure.pages import Page, check_page
from fulmine_base.outputs import ForceOption, JsonOption, print_json
from fulmine_base.progress import say


def ladder(
    sample: Annotated[str, typer.Argument(help="The sample: eeg, face or aerial.")] = "eeg",
    source: Annotated[Path | None, typer.Option("--input", help="What the sensor plays.")] = None,
    model: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A model for the flash.")
    ] = None,
    emulator: Annotated[Emulator, typer.Option(help="What runs the board.")] = Emulator.RENODE,
    out: Page = Path("ladder.html"),
    as_json: JsonOption = False,
    force: ForceOption = False,
) -> None:
    """Run a sample on one core, on four, with SIMD and with each engine, and plot the gains."""
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table

    from fulmine.launch.session import stop_on_signals
    from fulmine.measure.cost import page
    from fulmine.measure.cost.ladder import UNCOUNTED, climb

    stop_on_signals()
    check_page(out, source, model, force=force)
    runs = dict(climb(sample, Options(input=source, model=model, emulator=emulator)))
    page.write(out, f"The {sample} sample, from one core to every engine", runs, UNCOUNTED)

    counted = {name: run.without(*UNCOUNTED).values() for name, run in runs.items()}
    costs = {
        name: (sum(each.modelled_s for each in regions), sum(each.energy_uj for each in regions))
        for name, regions in counted.items()
    }
    if as_json:
        rows = [{"rung": name, "modelled_s": s, "energy_uj": uj} for name, (s, uj) in costs.items()]
        print_json(rows)
    else:
        numbers = (Column(title, justify="right") for title in ("ms", "gain", "µJ", "gain"))
        left_out = f"Not counted: {', '.join(UNCOUNTED)}"
        table = Table("rung", *numbers, box=box.SIMPLE_HEAD, caption=left_out)
        first_s, first_uj = next(iter(costs.values()))
        for name, (s, uj) in costs.items():
            table.add_row(
                name,
                f"{s * 1e3:,.1f}",
                f"{first_s / s:.1f}×",
                f"{uj:,.1f}",
                f"{first_uj / uj:.1f}×",
            )
        Console().print(table)
    say(f"Wrote {out}.")
