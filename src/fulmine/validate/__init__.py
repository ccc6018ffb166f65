"""The model against the papers. Each module here runs firmware and yields rows from `rows`."""

import pkgutil
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Literal

from fulmine.launch.options import Options

FIRMWARE = Path(__file__).with_name("firmware")


@dataclass(frozen=True)
class Row:
    what: str
    source: str
    unit: str
    paper: float
    model: float
    kind: Literal["fitted", "predicted"] = "predicted"
    """`fitted` if a constant was tuned on this figure."""
    note: str = ""
    """Why the two differ, for a row that rests on software or on conditions left unstated.

    The rows without a note are those by which the model is judged.
    """
    system: str = "fulmine"

    @property
    def error(self) -> float:
        return self.model / self.paper - 1


def names() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(__path__) if module.name[0] != "_"]


def rows(chosen: Iterable[str], options: Options) -> Iterator[Row]:
    for name in chosen:
        yield from import_module(f"{__name__}.{name}").rows(options)
