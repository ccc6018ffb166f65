"""`fulmine nn run`: a compiled network on the user's inputs."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from fulmine import model
from fulmine.emulators.base import Emulator
from fulmine_base.errors import InputError
from fulmine_base.progress import say

if TYPE_CHECKING:
    from fulmine.nn.graph import Array
    from fulmine.nn.program import Program

_INPUT_HELP = "A photo, a .npy file or a folder of them; or a recording, as CSV, WAV or EDF."
_MOST_CLIPPED = 0.05
_TOO_LARGE = (
    "too large for the model, whose result would be wrong."
    " Compile with --calibrate on a .npy file of inputs as large"
)


def run(
    file: Annotated[Path, typer.Argument(metavar="MODEL")],
    source: Annotated[Path, typer.Argument(metavar="INPUT", help=_INPUT_HELP)],
    emulator: Annotated[
        Emulator | None, typer.Option(help="Run it on the chip, and give its time and energy.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON instead.")] = False,
) -> None:
    """Run a compiled network on the host, or on the chip. Both give the same bits."""
    from fulmine.nn.outputs import in_one_step
    from fulmine.nn.reference import Reference
    from fulmine.nn.soundness import read_program

    try:
        host = Reference(read_program(model.load(file, model.Kind.NETWORK)))
    except ValueError as error:
        raise InputError(f"{file}: {error}") from None
    program = host.program
    names: list[str] = []
    inputs = _inputs(source, program, names)
    cost: dict[str, Any] = {}
    if emulator:
        from fulmine.launch.session import stop_on_signals
        from fulmine.measure.network import infer

        stop_on_signals()
        on_chip, cost = infer(file, program, inputs, emulator)

    results = []
    for number, (top, counts) in enumerate(on_chip if emulator else map(host.answer, inputs)):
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


def _inputs(source: Path, program: "Program", names: list[str]) -> Iterator["Array"]:
    """As a sensor would give them. Each one's name is appended to `names`."""
    from fulmine.nn import samples, windows
    from fulmine.nn.reference import clipped_share, to_counts

    shape, step = program.tensors[0].shape, program.sample_step
    if is_recording := windows.is_recording(source):
        named = windows.read(source, shape, step, say)
    else:
        real = samples.read(source, shape, say, None, program.interface)
        named = ((name, x if x.dtype == "uint8" else x / step) for name, x in real)
    warned, skipped = False, []
    for name, counts in named:
        lost = clipped_share(program, counts)
        if lost > _MOST_CLIPPED:
            skipped.append(name)
            if is_recording:  # One artefact must not end a long recording.
                continue
            raise InputError(f"{name} is {_TOO_LARGE}")
        if lost and not warned:
            warned = True
            say(f"Warning: {name} is clipped, which changes it by {lost:.1%}.")
        names.append(name)
        yield to_counts(counts, 1)
    if not names:
        raise InputError(f"{source}: every window is {_TOO_LARGE}")
    if skipped:
        count = f"{len(skipped):,} of {len(skipped) + len(names):,}"
        say(f"Skipped {count} windows, first {skipped[0]}, as {_TOO_LARGE}.")


def _print_cost(cost: dict[str, Any]) -> None:
    print(
        f"An inference takes {cost['cycles']:,} cycles, {cost['modelled_s'] * 1e3:,.2f} ms"
        f" and {cost['energy_uj']:,.1f} µJ, as modelled at 0.8 V."
    )
    units = sorted(cost["units_uj"].items(), key=lambda unit: -unit[1])
    print("By unit, in µJ:", ", ".join(f"{name} {uj:,.1f}" for name, uj in units if uj >= 0.05))
