"""HASK's six kernels: one block in the array, with its input in local memory, as in the paper."""

from collections.abc import Iterator
from typing import NamedTuple

from fulmine.cost.measure import measure
from fulmine.launch.options import Options
from fulmine.validate import FIRMWARE, Row

_PAPER = "HASK paper"
_NS_A_CYCLE = 0.8
_CLOSE = 0.25
"""Rows further off than this get their note."""

_OURS = "The paper gives neither its programs nor its instruction set, so the model runs ours."


class _Kernel(NamedTuple):
    bits: int
    nanoseconds: float
    pj_a_bit: float
    why_latency: str
    why_energy: str = ""


_LEAKAGE = (
    "Our program needs one SNP. The paper allows up to four without saying how many it uses, and "
    "each leaks 3 mW for the whole of a longer run. With four, over 3/4 of its figure is leakage."
)
_NO_MULTIPLIER = (
    f"{_OURS} Without a multiplier, each of a round's three dependent products takes us four "
    "cycles, where the paper's whole round has about ten. Nine SNPs leak for that much longer."
)
_ONE_SNP = (
    f"{_OURS} Ours fills both slots with 32-bit operations of one cycle, and keeps the state in "
    "one SNP, so nothing crosses a 16-bit bus. Cycles a round or step, ours and the paper's: "
    "Blowfish 5 and 7, CAST-128 7 and 13, MD5 4 and 11, SHA-1 7 and 11."
)

_KERNELS = {
    "AES": _Kernel(
        128,
        66.4,
        14.22,
        f"{_OURS} Ours gets SubBytes and MixColumns from one 8×32 look-up, in 6 cycles a round. "
        "The paper describes byte-wide look-ups and products, and takes about 8.",
    ),
    "Blowfish": _Kernel(64, 93.6, 9.96, _ONE_SNP),
    "CAST-128": _Kernel(64, 167.2, 35.30, _ONE_SNP, _LEAKAGE),
    "IDEA": _Kernel(64, 70.4, 37.09, _NO_MULTIPLIER, _NO_MULTIPLIER),
    "MD5": _Kernel(512, 566.4, 17.41, _ONE_SNP, _LEAKAGE),
    "SHA-1": _Kernel(512, 714.4, 21.58, _ONE_SNP, _LEAKAGE),
}


def rows(options: Options) -> Iterator[Row]:
    for line in measure(FIRMWARE / "hask", options).console.splitlines():
        name, *figures = line.split()
        cycles, dynamic_fj, leakage_fj = map(int, figures)
        kernel = _KERNELS[name]
        latency, energy = cycles * _NS_A_CYCLE, (dynamic_fj + leakage_fj) / 1000 / kernel.bits

        if name == "AES":
            yield _row("AES, a block", "2.3", "cycles", 83, cycles, kernel.why_latency)
        yield _row(
            f"{name} latency", "table 3", "ns", kernel.nanoseconds, latency, kernel.why_latency
        )
        yield _row(
            f"{name} energy", "table 3", "pJ/bit", kernel.pj_a_bit, energy, kernel.why_energy
        )
        if name == "AES":
            yield _row("AES energy", "table 4", "pJ/bit", 13.20, energy, "")


def _row(what: str, place: str, unit: str, paper: float, model: float, why: str) -> Row:
    note = why if abs(model / paper - 1) > _CLOSE else ""
    return Row(what, f"{_PAPER}, {place}", unit, paper, model, note=note, system="hask")
