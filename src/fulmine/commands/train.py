"""`fulmine train`: every module of `fulmine.trainers` adds a subcommand."""

import pkgutil
from importlib import import_module

import typer

from fulmine import trainers


def register(app: typer.Typer) -> None:
    train = typer.Typer(no_args_is_help=True, help="Train a model for a sample application.")
    for module in pkgutil.iter_modules(trainers.__path__):
        import_module(f"{trainers.__name__}.{module.name}").register(train)
    app.add_typer(train, name="train")
