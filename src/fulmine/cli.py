"""The `fulmine` command."""

from collections.abc import Callable

import typer

from fulmine.commands import (
    bench,
    compare,
    demo,
    hask,
    install,
    ladder,
    nn,
    nn_run,
    report,
    robot,
    run,
    validate,
)
from fulmine.commands.bundle import bundle
from fulmine.eeg.command import evaluate_eeg, train_eeg
from fulmine.face.command import train_face
from fulmine_base.errors import new_cli, run_cli
from fulmine_gateway.client import commands as gateway


def build_app() -> typer.Typer:
    app = new_cli("A virtual development kit for the Fulmine secure IoT chip.")

    def group(name: str, summary: str, **commands: Callable[..., None]) -> None:
        app.add_typer(members := typer.Typer(no_args_is_help=True, help=summary), name=name)
        for member, function in commands.items():
            members.command(member)(function)

    for command in bench.bench, bundle, compare.compare, report.report, ladder.ladder, demo.demo:
        app.command()(command)
    gateway.cli.register(app)
    app.command()(install.doctor)
    app.command()(install.setup)
    passed_on = {"allow_extra_args": True, "ignore_unknown_options": True}
    app.command(context_settings=passed_on, options_metavar="[OPTIONS] SUITE...")(robot.robot)
    app.command()(run.run)
    app.command()(validate.validate)
    group("evaluate", "Score a model on labelled data.", eeg=evaluate_eeg)
    group("hask", "Write your own program for HASK.", assemble=hask.assemble)
    group("nn", "Compile and run your own neural network.", compile=nn.compile_, run=nn_run.run)
    group("train", "Train a model for a sample application.", eeg=train_eeg, face=train_face)
    return app


def main() -> None:
    run_cli(build_app())
