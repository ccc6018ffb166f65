"""What the devices' files offer. A new `test_<device>.py` beside them is found by itself."""

import inspect
from importlib import import_module
from pathlib import Path


def _functions():
    for file in sorted(Path(__file__).parent.parent.glob("test_*.py")):
        module = import_module(f"scenarios.{file.stem}")
        for name, function in vars(module).items():
            if inspect.isfunction(function) and function.__module__ == module.__name__:
                yield name, function


def scenarios():
    """The tests whose only argument is `chip`."""
    return [
        function
        for name, function in _functions()
        if name.startswith("test_") and list(inspect.signature(function).parameters) == ["chip"]
    ]


def random_jobs():
    """Each `random_job(chip, seeded)`: it submits a job that is mostly valid, and only writes."""
    return [function for name, function in _functions() if name == "random_job"]
