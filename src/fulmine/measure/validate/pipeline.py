"""The harts' pipeline against the RTL of CV32E40P.

docs/reference/accuracy.md says how that was run.
"""

import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from fulmine.launch.options import Options
from fulmine.measure import FIRMWARE, bare
from fulmine.measure.ledger import measure
from fulmine.measure.validate import Row
from fulmine.memory_map import L1, L2

# By region in firmware/measure/pipeline/kernels.S. A change there needs a new run of the RTL.
_RTL_CYCLES = {
    "branches": ("Branches and jumps", 24_435),
    "loads": ("Loads and their uses", 22_533),
    "products": ("Multiplication", 28_650),
    "quotients": ("Division", 99_463),
    "calls": ("Calls and returns", 49_489),
    "unaligned": ("Unaligned access", 8_197),
    "csrs": ("Control and status registers", 15_006),
}


def rows(options: Options) -> Iterator[Row]:
    addresses = {
        "DATA": L1.base,
        "BEGIN": bare.register("ledger", "BEGIN"),
        "END": bare.register("ledger", "END"),
        "EXIT": bare.register("soc_control", "EXIT"),
    }
    with tempfile.TemporaryDirectory(prefix="fulmine-") as folder:
        source = FIRMWARE / "pipeline" / "kernels.S"
        run = measure(bare.build(source, Path(folder, "kernels.elf"), L2.base, addresses), options)
    for region, (what, cycles) in _RTL_CYCLES.items():
        row = Row(what, "CV32E40P's RTL", "cycles", cycles, run[region].cycles, group="cores")
        # The rule for overwriting a loaded register was found through this kernel.
        yield replace(row, kind="fitted") if region == "loads" else row
