"""One operation of the datapath, from its mnemonic and operands."""

import math

from fulmine.hask import isa
from fulmine.hask.isa import Bus, BusUse, Opcode, Operation
from fulmine.hask.source import MistakeError
from fulmine.hask.values import Logic, Memory, Place, Value, datum, describe, number

_SIZES = "bhwd"
_IMMEDIATE = 1 << 19
_SHIFTS = (Opcode.SHL, Opcode.SHR, Opcode.ROL)
_SIMD = (Opcode.ADDV, Opcode.SUBV, Opcode.XORV)

_TWO_OPERANDS = {
    Opcode.MOV: "destination, source",
    Opcode.SWAP: "destination, source",
    Opcode.LD: "destination, memory",
    Opcode.ST: "source, memory",
    Opcode.LUT: "destination, table[index]",
    Opcode.LOGIC: "destination, expression",
}


def parse_mnemonic(mnemonic: str) -> tuple[Opcode, int]:
    """The opcode and the size's code."""
    name, _, suffix = mnemonic.partition(".")
    opcode = Opcode.__members__.get(name.upper())
    if opcode is None:
        raise MistakeError(f"{mnemonic!r} is no operation, directive or macro")
    if opcode < Opcode.MOV:
        if suffix:
            raise MistakeError(f"{name} has no size")
        return opcode, 0
    sizes = _SIZES[: 4 if opcode in (Opcode.LD, Opcode.ST) else 2 if opcode in _SIMD else 3]
    if suffix not in list(sizes):
        raise MistakeError(f"{name} needs a size: {', '.join(f'{name}.{s}' for s in sizes)}")
    return opcode, _SIZES.index(suffix)


def datapath(operation: Operation, operands: list[Value], snp: int) -> None:
    """Fill in an operation that has its opcode, size and implicit move."""
    opcode, fields = operation.opcode, _Fields(operation, snp)
    form = _TWO_OPERANDS.get(opcode, "destination, source, source or number")
    if len(operands) != len(form.split(",")):
        raise MistakeError(f"{opcode.name.lower()} takes: {form}")
    width = isa.SIMD_BYTES if opcode in _SIMD else 1 << operation.size
    first, second = operands[:2]

    if opcode is Opcode.ST:
        if operation.implicit_move:
            raise MistakeError("a store has no result to send")
        operation.d = fields.source(first, width)
        fields.memory(second, isa.DATA)
        return
    fields.destination(first, width)
    if opcode in (Opcode.LD, Opcode.LUT):
        fields.memory(second, isa.DATA if opcode is Opcode.LD else isa.LUT)
    elif opcode is Opcode.LOGIC:
        fields.logic(second, width)
    elif opcode is Opcode.MOV:
        fields.second_source(second, width)
    else:
        operation.a = fields.source(second, width)
        if opcode is not Opcode.SWAP:
            fields.second_source(operands[2], 1 if opcode in _SHIFTS else width)


class _Fields:
    def __init__(self, operation: Operation, snp: int) -> None:
        self._operation, self._snp = operation, snp
        self._size = 1 << operation.size
        self._simd = operation.opcode in _SIMD

    def source(self, value: Value, width: int) -> int:
        # SIMD lanes wrap around within their group, so only the first has to fit.
        place = self._lanes(value, self._size) if self._simd else self._place(value, width)
        if place.kind == "r":
            self._operation.read_ports += self._ports(width)
            return place.byte
        if place.kind == "bus" or (place.kind == "line" and place.snp == self._snp):
            raise MistakeError("bus conflict: an SNP cannot read its own line")
        code, bus = self._bus(place, driving=False)
        self._operation.reads += (BusUse(bus, place.byte + width),)
        return code + place.byte

    def destination(self, value: Value, width: int) -> None:
        operation = self._operation
        place = self._lanes(value, width) if self._simd else self._place(value, width)
        if place.kind == "r":
            operation.write_ports = self._ports(width)
            operation.d, operation.written = place.byte, range(place.byte, place.byte + width)
            if operation.implicit_move:
                operation.drives = BusUse(Bus(isa.OWN_LINE, self._snp), min(width, isa.BUS_BYTES))
            return
        if place.kind == "line" or place.byte:
            raise MistakeError(f"{place} can only be read; an SNP drives bus, tile or mesh")
        if operation.implicit_move:
            raise MistakeError("-> bus goes with a register as the destination")
        operation.d, bus = self._bus(place, driving=True)
        operation.drives = BusUse(bus, width)

    def second_source(self, value: Value, width: int) -> None:
        if not isinstance(value, int):
            self._operation.rest = self.source(value, width) << 8
        elif self._operation.opcode in _SHIFTS:
            self._operation.rest = _IMMEDIATE | number(value, "a shift", 0, 8 * self._size - 1)
        elif self._size == 4:
            self._operation.rest = _IMMEDIATE | number(value, "an immediate", 0, 0xFFFF)
        else:
            self._operation.rest = _IMMEDIATE | datum(value, "an immediate", self._size)

    def logic(self, value: Value, width: int) -> None:
        if not isinstance(value, Place | Logic):
            raise MistakeError(f"logic takes registers with & | ^ ~, not {describe(value)}")
        function = Logic.of(value)
        a, b, c = (self.source(place, width) for place in (function.inputs * 3)[:3])
        self._operation.a = a
        self._operation.rest = c << 14 | b << 8 | function.reed_muller()

    def memory(self, value: Value, start: int) -> None:
        if not isinstance(value, Memory):
            raise MistakeError(f"expected [ADDRESS] or TABLE[index], not {describe(value)}")
        reach = self._size * (256 if value.index else 1)
        if not start <= value.address <= start + isa.MEMORY_BYTES - reach:
            raise MistakeError(
                f"{reach} bytes from {value.address:#x} are not all in "
                f"{'data' if start == isa.DATA else 'look-up'} memory, "
                f"{start:#x} to {start + isa.MEMORY_BYTES - 1:#x}"
            )
        self._operation.a = self.source(value.index, 1) if value.index else isa.NO_INDEX
        self._operation.rest = value.address - start

    def _ports(self, width: int) -> int:
        return width // self._size if self._simd else math.ceil(width / isa.PORT_BYTES)

    def _lanes(self, value: Value, alignment: int) -> Place:
        if not isinstance(value, Place) or value.kind != "r":
            raise MistakeError(f"SIMD works on registers, not {describe(value)}")
        if value.byte % alignment:
            raise MistakeError(f"SIMD needs a multiple of {alignment} here, not {value}")
        return value

    def _place(self, value: Value, width: int) -> Place:
        if not isinstance(value, Place):
            raise MistakeError(f"expected a register or a bus, not {describe(value)}")
        if value.kind == "r" and value.byte + width > isa.REGISTERS:
            raise MistakeError(f"{width} bytes from {value} go past r{isa.REGISTERS - 1}")
        if value.kind != "r" and value.byte + width > isa.BUS_BYTES:
            raise MistakeError(f"bus conflict: {width} bytes from {value}, but a bus has 16 bits")
        return value

    def _bus(self, place: Place, driving: bool) -> tuple[int, Bus]:
        snp, tile = self._snp, self._snp // isa.TILE_SNPS
        if place.kind in ("bus", "line"):
            owner = snp if driving else place.snp
            if owner // isa.CLUSTER_SNPS != snp // isa.CLUSTER_SNPS:
                raise MistakeError(f"bus conflict: SNP {owner} is in another cluster")
            distance = (owner - snp) % isa.CLUSTER_SNPS
            return isa.OWN_LINE + isa.BUS_BYTES * distance, Bus(isa.OWN_LINE, owner)
        if snp % isa.CLUSTER_SNPS:
            raise MistakeError(
                f"bus conflict: only a gateway (SNP 0, 4, 8 ...) reaches {place.kind}"
            )
        if self._operation.opcode is not Opcode.MOV:
            raise MistakeError(f"bus conflict: only mov reaches {place.kind}")
        if place.kind == "tile":
            return isa.TILE_BUS, Bus(isa.TILE_BUS, tile)
        return isa.MESH, Bus(isa.MESH, tile if driving else 1 - tile)
