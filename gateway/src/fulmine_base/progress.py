"""Messages about slow steps. They go to standard error: standard output is the firmware's."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskID, TextColumn, TimeElapsedColumn

_LINE_S = 10

terminal = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)


def say(message: str) -> None:
    terminal.print(message)


class Step:
    """A slow step's bar. Where there is no terminal, it prints a line now and again instead."""

    def __init__(self, title: str, progress: Progress) -> None:
        self._title = title
        self._progress = progress
        self._task: TaskID = progress.add_task(title, total=None)
        self._next_line = time.monotonic() + _LINE_S

    def update(self, done: float, total: float) -> None:
        self._progress.update(self._task, completed=done, total=total)
        if self._progress.disable and time.monotonic() > self._next_line:
            self._next_line = time.monotonic() + _LINE_S
            say(f"{self._title}: {done / total:.0%}")


@contextmanager
def step(title: str) -> Iterator[Step]:
    say(f"{title}...")
    columns = TextColumn(" "), BarColumn(), TimeElapsedColumn()
    with Progress(
        *columns,
        console=terminal,
        transient=True,
        redirect_stdout=False,
        disable=not terminal.is_terminal,
    ) as progress:
        yield Step(title, progress)
