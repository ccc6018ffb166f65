"""The addresses, interrupts and partitions, as devicetree nodes that the SoC's file completes."""

from collections.abc import Iterator
from textwrap import indent

from .model import LICENCE, NOTICE, Chip, Range

ONE_CELL_EACH = ["#address-cells = <1>;", "#size-cells = <1>;"]
# Zephyr and MCUboot look partitions up by these names.
PARTITION_LABELS = {"boot": "mcuboot", "slot0": "image-0", "slot1": "image-1"}


def _node(head: str, properties: list[str], children: list[str]) -> str:
    parts = ["\n".join(properties)] * bool(properties) + children
    return f"{head} {{\n" + indent("\n\n".join(parts), "\t") + "\n};"


def _reg(each: Range) -> str:
    return f"reg = <{each.base:#x} {each.size:#x}>;"


def _flash(chip: Chip) -> str:
    flash = next(each for each in chip.ranges if each.name == "flash")
    partitions = [
        _node(
            f"{each.name}_partition: partition@{each.base:x}",
            [f'label = "{PARTITION_LABELS.get(each.name, each.name)}";', _reg(each)],
            [],
        )
        for each in chip.partitions
    ]
    table = _node("partitions", ['compatible = "fixed-partitions";', *ONE_CELL_EACH], partitions)
    ranges = f"ranges = <0x0 {flash.base:#x} {flash.size:#x}>;"
    properties = ['compatible = "soc-nv-flash";', _reg(flash), *ONE_CELL_EACH, ranges]
    return _node(f"flash0: flash@{flash.base:x}", properties, [table])


def _device(each: Range, chip: Chip) -> str:
    properties = [f'compatible = "{each.compatible}";', _reg(each)]
    if each.irq:
        sources = range(each.irq, each.irq + (each.pins or 1))
        cells = [f"<{source} 1>" for source in sources]
        rows = [", ".join(cells[at : at + 8]) for at in range(0, len(cells), 8)]
        properties += ["interrupt-parent = <&plic>;", "interrupts = " + ",\n\t".join(rows) + ";"]
    if each.option:
        properties.append('status = "disabled";')
    head = f"{each.name}: {each.node_name}@{each.base:x}"
    if each.name == "flash_dma":
        return _node(head, [*properties, *ONE_CELL_EACH, "ranges;"], [_flash(chip)])
    return _node(head, properties, [])


def write(chip: Chip) -> Iterator[tuple[str, str]]:
    devices = [_device(each, chip) for each in chip.ranges if each.compatible]
    soc = _node("soc", ['compatible = "simple-bus";', *ONE_CELL_EACH, "ranges;"], devices)
    text = f"/* {LICENCE} */\n/* {NOTICE} */\n\n{_node('/', ONE_CELL_EACH, [soc])}\n"
    yield "dts/riscv/fulmine/fulmine-map.dtsi", text
