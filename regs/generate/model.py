"""The compiled description, reduced to what the writers need."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from systemrdl.compiler import RDLCompiler
from systemrdl.node import AddressableNode, FieldNode, MemNode, Node, RegfileNode, RegNode

NOTICE = "Generated from regs/fulmine.rdl by `make regs`. Do not edit."
LICENCE = "SPDX-License-Identifier: Apache-2.0"
WINDOW_GRAIN = 0x200


@dataclass(frozen=True)
class Field:
    name: str
    low: int
    width: int
    text: str
    enum: str
    values: list[tuple[str, int, str]]

    @property
    def mask(self) -> int:
        return ((1 << self.width) - 1) << self.low


@dataclass(frozen=True)
class Register:
    name: str
    offset: int
    count: int
    access: str
    reset: int | None
    text: str
    silicon: bool
    fields: list[Field]
    """Empty where the register is one plain word."""


@dataclass(frozen=True)
class Block:
    """A type of device, or the job control that engines share."""

    name: str
    title: str
    text: str
    registers: list[Register]
    has_jobs: bool = False


@dataclass(frozen=True)
class Range:
    """A memory, a partition, one of the emulator's own devices, or a device of the core."""

    name: str
    base: int
    size: int
    text: str
    irq: int
    event: int
    hertz: int
    pins: int
    compatible: str
    node_name: str
    stock: bool
    option: bool
    block: Block | None


@dataclass(frozen=True)
class Chip:
    ranges: list[Range]
    partitions: list[Range]
    """Their bases are offsets in the flash."""
    jobs: Block

    @property
    def devices(self) -> list[tuple[Range, Block]]:
        return [(each, each.block) for each in self.ranges if each.block]

    @property
    def blocks(self) -> list[Block]:
        return [self.jobs, *{block.name: block for _, block in self.devices}.values()]


def _prose(text: str | None) -> str:
    return " ".join((text or "").split())


def _property(node: Node, name: str, default: Any) -> Any:
    return node.get_property(name) if name in node.list_properties() else default


def _field(node: FieldNode) -> Field:
    enum = node.get_property("encode")
    values = [(each.name, each.value, _prose(each.rdl_desc)) for each in enum] if enum else []
    text = _prose(node.get_property("desc"))
    return Field(node.inst_name, node.low, node.width, text, enum.type_name if enum else "", values)


def _register(node: RegNode, origin: int) -> Register:
    resets = [(field.get_property("reset"), field.low) for field in node.fields()]
    known = [value << low for value, low in resets if isinstance(value, int)]
    return Register(
        name=node.inst_name,
        offset=origin + node.raw_address_offset,
        count=node.n_elements,
        access="r" * node.has_sw_readable + "w" * node.has_sw_writable,
        reset=sum(known) if len(known) == len(resets) else None,
        text=_prose(node.get_property("desc")),
        silicon=bool(_property(node, "silicon", False)),
        fields=[_field(field) for field in node.fields() if field.inst_name != "VALUE"],
    )


def _block(node: AddressableNode, origin: int = 0) -> Block:
    return Block(
        name=node.orig_type_name or node.inst_name,
        title=node.get_property("name"),
        text=_prose(node.get_property("desc")),
        registers=[_register(each, origin) for each in node.registers()],
        has_jobs=any(isinstance(child, RegfileNode) for child in node.children()),
    )


def _ranges(nodes: Iterable[Node]) -> Iterator[Range]:
    for node in nodes:
        assert isinstance(node, AddressableNode)
        block = _block(node) if not isinstance(node, MemNode) and node.registers() else None
        yield Range(
            name=node.inst_name,
            base=_property(node, "option_base", None) or node.raw_address_offset,
            size=-(-node.size // WINDOW_GRAIN) * WINDOW_GRAIN if block else node.size,
            text=block.title if block else _prose(node.get_property("desc")),
            irq=_property(node, "irq", 0),
            event=_property(node, "event", 0),
            hertz=_property(node, "hertz", 0),
            pins=_property(node, "pins", 0),
            compatible=_property(node, "compatible", ""),
            node_name=_property(node, "node_name", ""),
            stock=bool(_property(node, "stock", False)),
            option="option_base" in node.list_properties(),
            block=block,
        )


def load(folder: Path) -> Chip:
    compiler = RDLCompiler()
    options = sorted(folder.glob("options/*.rdl"))
    devices = [*sorted(folder.glob("devices/*.rdl")), *options]
    for path in (folder / "properties.rdl", folder / "jobs.rdl", *devices, folder / "fulmine.rdl"):
        compiler.compile_file(str(path))
    top = compiler.elaborate("fulmine").top
    flash = top.find_by_path("flash")
    jobs = top.find_by_path("hwcrypt.JOB")
    assert flash is not None and isinstance(jobs, RegfileNode)
    nodes = [*top.children(), *(compiler.elaborate(path.stem).top for path in options)]
    return Chip(
        ranges=sorted(_ranges(nodes), key=lambda each: each.base),
        partitions=list(_ranges(flash.children())),
        jobs=_block(jobs, jobs.raw_address_offset),
    )
