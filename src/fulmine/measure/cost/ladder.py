"""A sample built and run as each rung of the paper's ladder, from one core to every engine."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from fulmine.launch.options import Engine, Options
from fulmine.measure.cost.run import Run
from fulmine.measure.ledger import measure
from fulmine_base.errors import InputError
from fulmine_base.progress import say

# The paper counts neither waiting nor transmission.
UNCOUNTED = ("idle", "system", "tag", "outbox", "network")


@dataclass(frozen=True)
class Rung:
    name: str
    harts: int = 4
    engine: Engine = Engine.HWCRYPT
    simd: bool = True
    weight_bits: int | None = None
    """On HWCE; None for convolutions in software."""

    def applied_to(self, options: Options) -> Options:
        defines = [
            f"FULMINE_HARTS={self.harts}",
            f"FULMINE_SOFTWARE_CONVOLUTION={int(self.weight_bits is None)}",
            f"FULMINE_WEIGHT_BITS={self.weight_bits or 8}",
            *(() if self.simd else ["FULMINE_NO_DSP=1"]),
        ]
        return replace(
            options,
            defines=[*(options.defines or ()), *defines],
            engine=self.engine,
        )


_RUNGS = (
    Rung("1 core", harts=1, engine=Engine.SOFTWARE, simd=False),
    Rung("4 cores", engine=Engine.CLUSTER, simd=False),
    Rung("+ SIMD", engine=Engine.CLUSTER),
    Rung("+ HWCRYPT"),
    *(Rung(f"+ HWCE, {bits} bits", weight_bits=bits) for bits in (16, 8, 4)),
)

# A compiled network has its own width of weights, and HWCRYPT on every rung.
_NETWORK = (
    *(replace(rung, engine=Engine.HWCRYPT) for rung in _RUNGS[:3]),
    Rung("+ HWCE", weight_bits=8),
)
_LADDERS = {"eeg": _RUNGS[:4], "face": _RUNGS, "aerial": _NETWORK}


def climb(sample: str, options: Options) -> Iterator[tuple[str, Run]]:
    if sample not in _LADDERS:
        raise InputError(f"{sample!r} has no ladder; these have: {', '.join(_LADDERS)}")
    for rung in _LADDERS[sample]:
        say(f"Running {sample} as: {rung.name}")
        yield rung.name, Run.model_validate(measure(Path(sample), rung.applied_to(options)).ledger)
