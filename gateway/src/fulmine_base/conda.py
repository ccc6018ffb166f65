"""Programs from conda-forge, installed into the cache without root and without conda."""

import asyncio
import os
from collections.abc import Sequence
from pathlib import Path

from fulmine_base.cache import cached
from fulmine_base.errors import FulmineError
from fulmine_base.progress import step


def install(name: str, specs: Sequence[str]) -> Path:
    """The prefix that holds `specs`, such as `["renode-cli==1.16.1"]`, and what they need."""

    def fill(prefix: Path) -> None:
        with step(f"Installing {name} from conda-forge"):
            try:
                asyncio.run(_install(specs, prefix))
            # Rattler's exceptions have no common base class.
            except Exception as error:
                reason = " ".join(str(error).split())
                raise FulmineError(f"cannot install {name} from conda-forge: {reason}") from None

    return cached(f"conda/{name}", specs, fill)


async def _install(specs: Sequence[str], prefix: Path) -> None:
    import rattler

    channel = os.environ.get("FULMINE_CONDA_CHANNEL", "conda-forge")
    records = await rattler.solve(
        [channel], specs, virtual_packages=rattler.VirtualPackage.detect()
    )
    await rattler.install(records, prefix, show_progress=False)
