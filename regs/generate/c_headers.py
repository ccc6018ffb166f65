"""C headers of plain macros, for the core, the HAL, linker scripts and QEMU."""

from collections.abc import Iterator

from .model import LICENCE, NOTICE, Block, Chip

FOLDER = "regs/include/fulmine/regs"


def _header(name: str, lines: Iterator[str]) -> tuple[str, str]:
    guard = f"FULMINE_REGS_{name.upper()}_H"
    top = [f"/* {LICENCE} */", f"/* {NOTICE} */", f"#ifndef {guard}", f"#define {guard}"]
    return f"{FOLDER}/{name}.h", "\n".join([*top, *lines, "", f"#endif /* {guard} */", ""])


def _define(name: str, value: object) -> str:
    return f"#define FULMINE_{name.upper():<40} {value}".replace("(I)", "(i)")


def _registers(block: Block) -> Iterator[str]:
    for register in block.registers:
        name = f"{block.name}_{register.name}"
        yield ""
        if register.count > 1:
            yield _define(f"{name}(i)", f"({register.offset:#05x} + 4 * (i))")
            yield _define(f"{name}_COUNT", register.count)
        else:
            yield _define(name, f"{register.offset:#05x}")
        if register.reset:
            yield _define(f"{name}_RESET", f"{register.reset:#010x}u")
        for field in register.fields:
            if field.width == 1:
                yield _define(f"{name}_{field.name}", f"{field.mask:#010x}u")
            else:
                yield _define(f"{name}_{field.name}_SHIFT", field.low)
                yield _define(f"{name}_{field.name}_MASK", f"{field.mask:#010x}u")
            for label, value, _ in field.values:
                yield _define(f"{field.enum}_{label}", value)


def _map(chip: Chip) -> Iterator[str]:
    for each in chip.ranges:
        yield f"\n/* {each.text} */"
        yield _define(f"{each.name}_BASE", f"{each.base:#010x}")
        yield _define(f"{each.name}_SIZE", f"{each.size:#x}")
        if each.irq:
            yield _define(f"{each.name}_IRQ", each.irq)
        if each.hertz:
            yield _define(f"{each.name}_HZ", each.hertz)
        if each.pins:
            yield _define(f"{each.name}_PINS", each.pins)
        if each.event:
            yield _define(f"{each.name}_EVENT", each.event)
    for each in chip.partitions:
        yield f"\n/* Flash partition: {each.text.lower()} */"
        yield _define(f"PARTITION_{each.name}_OFFSET", f"{each.base:#08x}")
        yield _define(f"PARTITION_{each.name}_SIZE", f"{each.size:#x}")


def _devices(chip: Chip) -> Iterator[str]:
    yield "\n/* X(name, type, base, size, irq, event) for every device that the core models. */"
    yield " \\\n\t".join(
        ["#define FULMINE_DEVICES(X)"]
        + [
            f"X({d.name}, {block.name}, {d.base:#010x}, {d.size:#x}, {d.irq}, {d.event})"
            for d, block in chip.devices
        ]
    )


def write(chip: Chip) -> Iterator[tuple[str, str]]:
    yield _header("map", _map(chip))
    yield _header("devices", _devices(chip))
    for block in chip.blocks:
        yield _header(block.name, _registers(block))
