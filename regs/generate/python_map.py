"""`fulmine.memory_map`: the addresses and partitions, for the launcher."""

from collections.abc import Iterator

from .model import NOTICE, Chip, Range

TOP = f'''"""The memory map, the flash partitions and the register offsets.

{NOTICE}
"""

from typing import NamedTuple


class Range(NamedTuple):
    base: int
    size: int
    irq: int = 0

    @property
    def end(self) -> int:
        return self.base + self.size


class Register(NamedTuple):
    offset: int
    words: int
    access: str

'''


def _range(each: Range) -> str:
    return f"Range(0x{each.base:X}, 0x{each.size:X}{f', irq={each.irq}' if each.irq else ''})"


def _lines(chip: Chip) -> Iterator[str]:
    yield TOP
    yield from (f"{each.name.upper()} = {_range(each)}" for each in chip.ranges)
    yield from (f"{each.name.upper()}_HZ = {each.hertz}" for each in chip.ranges if each.hertz)
    yield from (f"{each.name.upper()}_PINS = {each.pins}" for each in chip.ranges if each.pins)
    yield "\n# Bases are offsets in the flash.\nPARTITIONS = {"
    yield from (f'    "{each.name}": {_range(each)},' for each in chip.partitions)
    yield "}\n\n# The devices that the core models.\nDEVICES = {"
    yield from (f'    "{each.name}": {each.name.upper()},' for each, _ in chip.devices)
    yield "}\n\nREGISTERS = {"
    for each, block in chip.devices:
        yield f'    "{each.name}": {{'
        named = [(r.name, r) for r in block.registers]
        named += [(f"JOB_{r.name}", r) for r in chip.jobs.registers if block.has_jobs]
        for name, r in named:
            yield f'        "{name}": Register(0x{r.offset:X}, {r.count}, "{r.access}"),'
        yield "    },"
    yield "}\n"


def write(chip: Chip) -> Iterator[tuple[str, str]]:
    yield "src/fulmine/memory_map.py", "\n".join(_lines(chip))
