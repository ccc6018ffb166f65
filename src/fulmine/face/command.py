"""`fulmine train face`."""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from fulmine.model import check_target
from fulmine_base.errors import FulmineError
from fulmine_base.model import MAX_VERSION
from fulmine_base.outputs import ForceOption


def train_face(
    photos: Annotated[
        Path,
        typer.Argument(
            metavar="DIR",
            help="Photos of faces, with a boxes.tsv of file, x, y, w, h and, if known, person.",
        ),
    ],
    out: Annotated[Path, typer.Option(metavar="MODEL", help="The model file to write.")],
    backgrounds: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Photos without faces. Else only shapes are drawn."),
    ] = None,
    leave_out: Annotated[
        int,
        typer.Option(
            min=0,
            metavar="N",
            help="Keep every Nth person and background to choose thresholds on; 0 trains on all.",
        ),
    ] = 8,
    effort: Annotated[
        float, typer.Option(min=0.001, max=10, help="Scales the scenes, the steps and the time.")
    ] = 1.0,
    seed: Annotated[int, typer.Option(min=0, help="The same seed gives the same model.")] = 0,
    model_version: Annotated[
        int, typer.Option(min=1, max=MAX_VERSION, help="The number that the node reports.")
    ] = 1,
    force: ForceOption = False,
) -> None:
    """Train the face sample's cascade on photos with boxes."""
    if leave_out == 1:
        raise typer.BadParameter("1 would leave nobody to train on", param_hint="--leave-out")
    check_target(out, force=force)
    if not (find_spec("jax") and find_spec("optax")):
        raise FulmineError("training needs JAX and Optax: install fulmine with its extra `train`")

    import numpy as np

    from fulmine.face import dataset, trial, tuning

    taught, left_out = dataset.split(dataset.read_portraits(photos, typer.echo), leave_out)
    pictures = dataset.read_backgrounds(backgrounds, typer.echo) if backgrounds else []
    scenery, unseen = dataset.split_backgrounds(pictures, leave_out if left_out else 0)
    people = len({portrait.person for portrait in taught})
    typer.echo(f"Training on {len(taught)} photos of {people} people, {len(scenery)} backgrounds.")
    if not scenery:
        typer.echo("Without --backgrounds, expect many more false detections in real scenes.")

    from fulmine.face.train import train

    cascade = train(taught, scenery, seed=seed, effort=effort, say=typer.echo)
    if left_out:
        cascade = tuning.tune(cascade, left_out, unseen or scenery, seed)
    out.write_bytes(cascade.to_model(model_version).to_bytes())
    found = [
        case.is_found([face.box for face in cascade.detect(np.asarray(case.frame))])
        for width in trial.WIDTHS
        for case in trial.trials(left_out, unseen or scenery, width)
    ]
    if found:
        typer.echo(f"It finds {sum(found)} of {len(found)} faces of the people left out.")
    typer.echo(f"Wrote {out}. Try it: fulmine demo face --model MODEL --input DIR --once")
