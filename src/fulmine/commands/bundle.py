"""`fulmine bundle`: the board for a Renode that the user already has."""

from pathlib import Path
from typing import Annotated

import typer


def bundle(folder: Annotated[Path, typer.Argument(help="A new or empty folder.")]) -> None:
    """Export the board for a Renode that you already have."""
    from fulmine.emulators.renode.bundle import export
    from fulmine_base.progress import say

    script = export(folder.absolute())
    say(f"""In Renode: $elf = @firmware.elf; include "{script}"; start""")
