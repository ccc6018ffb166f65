"""The system packages that running the kit needs, from the table beside this file."""

import subprocess
from dataclasses import dataclass
from pathlib import Path

from fulmine_base.errors import FulmineError

_TABLE = Path(__file__).with_name("system-packages.tsv")


@dataclass(frozen=True)
class Package:
    group: str
    name: str
    """Debian's."""
    purpose: str
    probe: str

    def is_present(self) -> bool:
        probe = subprocess.run(["/bin/sh", "-c", self.probe], capture_output=True, check=False)
        return probe.returncode == 0


def packages() -> dict[str, Package]:
    rows = (line.split("\t") for line in _TABLE.read_text().splitlines())
    return {row[1]: Package(*row) for row in rows if row[0] in ("run", "cross")}


def install_hint(names: list[str]) -> str:
    return f"On Debian or Ubuntu: sudo apt install {' '.join(names)}"


def require(work: str, *names: str) -> None:
    """Fail with the command that installs those of the packages that are missing."""
    known = packages()
    if missing := [name for name in names if not known[name].is_present()]:
        raise FulmineError(f"{work} needs more system packages. {install_hint(missing)}")
