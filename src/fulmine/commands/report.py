"""`fulmine report`: what runs cost, as a page."""

from pathlib import Path
from typing import Annotated

import typer

from fulmine.measure.cost.battery import Cell
from fulmine.measure.pages import Page, check_page
from fulmine_base import outputs
from fulmine_base.errors import InputError
from fulmine_base.outputs import ForceOption
from fulmine_base.progress import say


def report(
    reports: Annotated[
        list[Path], typer.Argument(metavar="REPORT...", help="Files that --report wrote.")
    ],
    out: Page = Path("report.html"),
    battery: Annotated[
        str, typer.Option(metavar="CELL", help="The cell's capacity and voltage.")
    ] = "220mAh@3V",
    sensors_mw: Annotated[float, typer.Option(help="The sensors' mean power.")] = 0,
    radio_mw: Annotated[float, typer.Option(help="The radio's power between frames.")] = 0,
    radio_uj_per_frame: Annotated[
        float, typer.Option(help="Its energy for a network frame in either direction.")
    ] = 0,
    radio_uj_per_byte_sent: Annotated[float, typer.Option(help="And for each byte.")] = 0,
    radio_uj_per_byte_received: Annotated[float, typer.Option(help="Likewise.")] = 0,
    steady_from: Annotated[
        float | None,
        typer.Option(metavar="SECONDS", help="Where boot ends, if it is not found rightly."),
    ] = None,
    profile: Annotated[
        Path | None,
        typer.Option("--pprof", metavar="FILE", help="Also write one run's stacks for pprof."),
    ] = None,
    force: ForceOption = False,
) -> None:
    """Plot runs side by side: battery life, regions, flame graphs, and what changed."""
    from fulmine.measure.cost import page, pprof
    from fulmine.measure.cost.power import Loads, Power
    from fulmine.measure.cost.run import Run

    cell = Cell.parse(battery)
    loads = Loads(
        sensors_mw, radio_mw, radio_uj_per_frame, radio_uj_per_byte_sent, radio_uj_per_byte_received
    )
    check_page(out, *reports, force=force)
    runs = {str(path): Run.read(path) for path in reports}
    powers = {
        name: Power.of(run, loads, steady_from) for name, run in runs.items() if run.modelled_s
    }
    powers = {name: power for name, power in powers.items() if power.steady_mw}
    if profile:
        run, *others = runs.values()
        if others or not run.stacks:
            raise InputError("--pprof takes one report, which must have call stacks")
        if profile.resolve() in {path.resolve() for path in (out, *reports)}:
            raise InputError(f"cannot write {profile}: this command already uses that file")
        outputs.check(profile, pprof.is_own, force=force)
        pprof.write(profile, run)
        say(f"Wrote {profile}.")
    title = "What it would cost on Fulmine"
    page.write(out, title, runs, ["idle"], page.Battery(cell, loads, powers))
    for name, power in powers.items():
        print(f"{name}: {power.steady_mw:.3g} mW, {cell.life(power.steady_mw)} on {cell}")
        say(f"That is from {power.span}. It leaves out {loads.left_out}.")
    say(f"Wrote {out}.")
