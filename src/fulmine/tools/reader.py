"""Whether anyone still reads this command's output.

A parent that is killed closes its end of the pipe. A command that has nothing to print would never
notice, and would keep its emulator and its broker running.
"""

import select

_STDOUT = 1


def has_left(*, wait: bool = False) -> bool:
    """Whether standard output is a pipe without a reader. For a file, `wait` waits for ever."""
    output = select.poll()
    output.register(_STDOUT, 0)
    return any(events & select.POLLERR for _, events in output.poll(None if wait else 0))
