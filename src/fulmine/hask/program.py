"""An assembled program, as the controller takes it."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from fulmine.hask import isa
from fulmine.hask.schedule import Schedule


class Segment(NamedTuple):
    snps: int
    """A bit for each SNP that gets these bytes."""
    address: int
    content: bytes


class Slice(NamedTuple):
    snp: int
    address: int
    length: int

    def encode(self) -> int:
        """For a register INPUT or OUTPUT."""
        return self.snp << 24 | self.length << 12 | self.address - isa.DATA


@dataclass(frozen=True)
class Program:
    schedules: list[Schedule]
    segments: list[Segment]
    inputs: list[Slice]
    outputs: list[Slice]
    exports: dict[str, int]

    @property
    def snps(self) -> int:
        return sum(1 << schedule.snp for schedule in self.schedules)

    @property
    def cycles(self) -> int:
        return max(schedule.now for schedule in self.schedules)


def segments(schedules: list[Schedule], memories: Mapping[int, Mapping[int, int]]) -> list[Segment]:
    """What several SNPs have alike becomes one segment, which the controller broadcasts."""
    holders: dict[tuple[int, bytes], int] = defaultdict(int)
    for schedule in schedules:
        memory = memories.get(schedule.snp, {})
        for _, run in groupby(enumerate(sorted(memory)), lambda pair: pair[1] - pair[0]):
            addresses = [address for _, address in run]
            holders[addresses[0], bytes(memory[at] for at in addresses)] |= 1 << schedule.snp
        holders[isa.SCHEDULE, schedule.encode()] |= 1 << schedule.snp
    return [Segment(snps, address, content) for (address, content), snps in holders.items()]
