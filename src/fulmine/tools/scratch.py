"""Temporary folders that may hold keys."""

import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """A private folder, which a shell removes even if this process is killed."""
    folder = tempfile.mkdtemp(prefix="fulmine-")
    # After a kill, a program may still write there for a moment.
    script = 'trap "" INT TERM HUP; read -r _; rm -rf "$0" || { sleep 1; rm -rf "$0"; }'
    quiet = subprocess.DEVNULL
    with subprocess.Popen(
        ["/bin/sh", "-c", script, folder],
        stdin=subprocess.PIPE,
        stdout=quiet,
        stderr=quiet,
        process_group=0,
    ):
        yield Path(folder)
