"""`fulmine nn run`: a compiled network on the user's inputs."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fulmine import model
from fulmine_base.errors import InputError

if TYPE_CHECKING:
    from fulmine.nn.graph import Array
    from fulmine.nn.reference import Reference


def run(
    file: Annotated[Path, typer.Argument(metavar="MODEL")],
    source: Annotated[
        Path, typer.Argument(metavar="INPUT", help="A photo, a .npy file, or a folder of them.")
    ],
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON instead.")] = False,
) -> None:
    """Run a compiled network on the host. A node gives the same bits."""
    from fulmine.nn import samples
    from fulmine.nn.reference import Reference
    from fulmine.nn.soundness import read_program
    from fulmine_base.progress import say

    try:
        reference = Reference(read_program(model.load(file, model.Kind.NETWORK)))
    except ValueError as error:
        raise InputError(f"{file}: {error}") from None
    results = []
    for name, values in samples.read(source, reference.program.tensors[0].shape, say):
        top, outputs = _infer(reference, values)
        if as_json:
            results.append({"image": name, "top": top, "outputs": outputs})
            continue
        names, step = reference.program.names, reference.program.output_step
        best = (f"{n}{f' {names[n]}' if names else ''} ({outputs[n] * step:.4g})" for n in top)
        print(f"{name}: {', '.join(best)}")
    if as_json:
        step = reference.program.output_step
        print(json.dumps({"version": 1, "output_step": step, "labels": results}))


def _infer(reference: "Reference", values: "Array") -> tuple[list[int], list[int]]:
    from fulmine.nn.reference import ranking, to_counts

    scores = reference.scores(to_counts(values, reference.program.sample_step))
    return ranking(scores[0]), reference.outputs(scores)[0].tolist()
