"""`fulmine nn run`: a compiled network on the user's inputs."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from fulmine import model
from fulmine.emulators.base import Emulator
from fulmine_base.errors import InputError
from fulmine_base.progress import say

_INPUT_HELP = "A photo, a .npy file or a folder of them; or a recording, as CSV, WAV or EDF."


def run(
    file: Annotated[Path, typer.Argument(metavar="MODEL")],
    source: Annotated[Path, typer.Argument(metavar="INPUT", help=_INPUT_HELP)],
    emulator: Annotated[
        Emulator | None, typer.Option(help="Run it on the chip, and give its time and energy.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON instead.")] = False,
) -> None:
    """Run a compiled network on the host, or on the chip. Both give the same bits."""
    from fulmine.nn import trials
    from fulmine.nn.outputs import in_one_step
    from fulmine.nn.reference import Reference
    from fulmine.nn.soundness import read_program

    try:
        host = Reference(read_program(model.load(file, model.Kind.NETWORK)))
    except ValueError as error:
        raise InputError(f"{file}: {error}") from None
    program = host.program
    names: list[str] = []
    tried = trials.on_the_host(host, source, names, say)
    cost: dict[str, Any] = {}
    if emulator:
        from fulmine.launch.session import stop_on_signals
        from fulmine.measure.network import infer

        stop_on_signals()
        on_chip, cost = infer(file, program, (counts for counts, _ in tried), emulator)

    results = []
    for number, (top, counts) in enumerate(on_chip if emulator else (each for _, each in tried)):
        outputs, step = in_one_step(program, counts)
        if as_json:
            results.append({"image": names[number], "top": top, "outputs": outputs})
            continue
        labels = program.names
        best = (f"{n}{f' {labels[n]}' if labels else ''} ({outputs[n] * step:.4g})" for n in top)
        print(f"{names[number]}: {', '.join(best)}")
    if as_json:
        summary = {"version": 1, "output_step": step, "output_sizes": program.output_sizes}
        print(json.dumps(summary | cost | {"labels": results}))
    elif cost:
        _print_cost(cost)


def _print_cost(cost: dict[str, Any]) -> None:
    print(
        f"An inference takes {cost['cycles']:,} cycles, {cost['modelled_s'] * 1e3:,.2f} ms"
        f" and {cost['energy_uj']:,.1f} µJ, as modelled at 0.8 V."
    )
    units = sorted(cost["units_uj"].items(), key=lambda unit: -unit[1])
    print("By unit, in µJ:", ", ".join(f"{name} {uj:,.1f}" for name, uj in units if uj >= 0.05))
