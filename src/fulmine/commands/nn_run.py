"""`fulmine nn run`: a compiled network on the user's inputs."""

import json
from pathlib import Path
from typing import Annotated

import typer

from fulmine import model
from fulmine_base.errors import InputError


def run(
    file: Annotated[Path, typer.Argument(metavar="MODEL")],
    source: Annotated[
        Path, typer.Argument(metavar="INPUT", help="A photo, a .npy file, or a folder of them.")
    ],
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON instead.")] = False,
) -> None:
    """Run a compiled network on the host. A node gives the same bits."""
    from fulmine.nn import samples
    from fulmine.nn.outputs import in_one_step, ranking
    from fulmine.nn.reference import Reference, to_counts
    from fulmine.nn.soundness import read_program
    from fulmine_base.progress import say

    try:
        reference = Reference(read_program(model.load(file, model.Kind.NETWORK)))
    except ValueError as error:
        raise InputError(f"{file}: {error}") from None
    program, results = reference.program, []
    for name, values in samples.read(
        source, program.tensors[0].shape, say, None, program.interface
    ):
        scores = reference.scores(to_counts(values, program.sample_step))
        top = ranking(program, scores[0])
        outputs, step = in_one_step(program, reference.outputs(scores)[0])
        if as_json:
            results.append({"image": name, "top": top, "outputs": outputs})
            continue
        names = program.names
        best = (f"{n}{f' {names[n]}' if names else ''} ({outputs[n] * step:.4g})" for n in top)
        print(f"{name}: {', '.join(best)}")
    if as_json:
        summary = {"version": 1, "output_step": step, "output_sizes": program.output_sizes}
        print(json.dumps(summary | {"labels": results}))
