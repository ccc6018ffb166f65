"""Messages about slow steps. They go to standard error: standard output is the firmware's."""

from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskID, TextColumn, TimeElapsedColumn

terminal = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)


def say(message: str) -> None:
    terminal.print(message)


class Step:
    """A slow step's bar. Where there is no terminal, it prints a line for each tenth instead."""

    def __init__(self, title: str, progress: Progress) -> None:
        self._title = title
        self._progress = progress
        self._task: TaskID = progress.add_task(title, total=None)
        self._tenths = 0

    def update(self, done: float, total: float) -> None:
        self._progress.update(self._task, completed=done, total=total)
        tenths = int(10 * done / total)
        if self._progress.disable and self._progress.get_time() > self._next_line_at(tenths):
            self._tenths = tenths
            say(f"{self._title}: {10 * tenths}%")

    def _next_line_at(self, tenths: int) -> float:
        """Quick steps stay on one line."""
        started = self._progress.tasks[0].start_time or 0
        return started + 5 if tenths > self._tenths else float("inf")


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
