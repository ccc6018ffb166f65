"""The array's sizes, which are the paper's, and the instruction set, which is ours."""

from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

SNPS, TILE_SNPS, CLUSTER_SNPS = 32, 16, 4
REGISTERS, READ_PORTS, WRITE_PORTS, PORT_BYTES, SIMD_BYTES = 32, 8, 4, 4, 4
ENTRIES, SLOTS, SLOT_BYTES = 128, 2, 5
BUS_BYTES, MESH_CYCLES = 2, 2
LOOP_COUNTERS = 4

# An SNP's addresses
MEMORY_BYTES = 0x1000
LUT, DATA, SCHEDULE = 0, MEMORY_BYTES, 2 * MEMORY_BYTES

# The controller's limits
MAX_CYCLES, SLICES, MAX_BLOCK_BYTES = 4096, 8, 256

# Operands after the registers. The lines of the next three SNPs follow an SNP's own.
OWN_LINE, TILE_BUS, MESH, NO_INDEX = 32, 40, 42, 63


class Opcode(IntEnum):
    NOP, HALT, WAIT, LOOP, MOV, LD, ST, LUT, ADD, SUB = range(10)
    ADDV, SUBV, AND, OR, XOR, LOGIC, SHL, SHR, ROL, SWAP, XORV = range(10, 21)


class Bus(NamedTuple):
    kind: int
    """OWN_LINE, TILE_BUS or MESH."""
    owner: int
    """The SNP whose line it is, or the tile that drives it."""

    @property
    def cycles(self) -> int:
        return MESH_CYCLES if self.kind == MESH else 1

    def __str__(self) -> str:
        names = {
            OWN_LINE: "the line of SNP",
            TILE_BUS: "the bus of tile",
            MESH: "the mesh from tile",
        }
        return f"{names[self.kind]} {self.owner}"


class BusUse(NamedTuple):
    bus: Bus
    width: int
    """Bytes, from the bus's first."""


@dataclass
class Operation:
    opcode: Opcode
    size: int = 0
    """The operands have 2**size bytes. For `loop`, its counter."""
    implicit_move: bool = False
    d: int = 0
    a: int = 0
    rest: int = 0
    """Bits 19 to 0: sources, coefficients, an immediate, a count or an address."""
    reads: tuple[BusUse, ...] = ()
    drives: BusUse | None = None
    written: range = range(0)
    """Of the registers."""
    read_ports: int = 0
    write_ports: int = 0

    @property
    def is_control(self) -> bool:
        return self.opcode in (Opcode.HALT, Opcode.WAIT, Opcode.LOOP)

    def encode(self) -> bytes:
        word = self.opcode << 35 | self.size << 33 | self.implicit_move << 32
        return (word | self.d << 26 | self.a << 20 | self.rest).to_bytes(SLOT_BYTES, "little")
