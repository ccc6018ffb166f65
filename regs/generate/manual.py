"""The register manual."""

from collections.abc import Iterator

from .model import NOTICE, Block, Chip, Field, Register

INTRODUCTION = """# Registers

Every register is a 32-bit word. A register marked † has its place and meaning from the public
headers of the silicon; all others are this project's own. Reserved bits read as 0. A wrong
access, such as a read of a write-only register, is logged as a guest error, and does nothing.
"""


def _row(*cells: object) -> str:
    return "| " + " | ".join(str(cell or "") for cell in cells) + " |"


def _table(*heads: str) -> str:
    return _row(*heads) + "\n" + "|---" * len(heads) + "|"


def _size(size: int) -> str:
    unit, name = (2**20, "MB") if size >= 2**20 and size % 2**20 == 0 else (2**10, "kB")
    return f"{size // unit} {name}" if size >= unit else f"{size} B"


def _field(field: Field) -> str:
    bits = f"{field.low + field.width - 1}:{field.low}" if field.width > 1 else field.low
    lines = [f"**{field.name}** [{bits}] {field.text}"]
    lines += [f"&emsp;{value} `{name}` {text}" for name, value, text in field.values]
    return "<br>".join(line.rstrip() for line in lines)


def _register(register: Register) -> str:
    name = register.name + f"[{register.count}]" * (register.count > 1)
    reset = "" if register.reset is None else f"{register.reset:#x}"
    text = "<br>".join(filter(None, [register.text, *map(_field, register.fields)]))
    mark = " †" * register.silicon
    return _row(f"{register.offset:#05x}", f"`{name}`{mark}", register.access, reset, text)


def _block(block: Block) -> Iterator[str]:
    jobs = " It has [job control](#job-control)." * block.has_jobs
    yield f"\n## {block.title}\n\n{block.text}{jobs}\n"
    yield _table("Offset", "Name", "Access", "Reset", "Meaning")
    yield from map(_register, block.registers)


def _lines(chip: Chip) -> Iterator[str]:
    yield f"<!-- {NOTICE} -->\n{INTRODUCTION}\n## Memory map\n"
    yield _table("Address", "Size", "Name", "Content", "Interrupt", "Event")
    for each in chip.ranges:
        text = each.text + ", modelled by the emulator" * each.stock
        yield _row(f"{each.base:#010x}", _size(each.size), each.name, text, each.irq, each.event)
    yield "\n## Flash partitions\n\n" + _table("Offset", "Size", "Name", "Content")
    for each in chip.partitions:
        yield _row(f"{each.base:#08x}", _size(each.size), each.name, each.text)
    for block in chip.blocks:
        yield from _block(block)


def write(chip: Chip) -> Iterator[tuple[str, str]]:
    yield "docs/reference/registers.md", "\n".join(_lines(chip)) + "\n"
