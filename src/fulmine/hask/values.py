"""What an expression can stand for."""

from collections.abc import Callable
from dataclasses import dataclass

from fulmine.hask.source import MistakeError


@dataclass(frozen=True)
class Place:
    """A byte of the register file or of a bus, where an operand starts."""

    kind: str
    """`r`, `line`, `bus`, `tile` or `mesh`."""
    byte: int = 0
    snp: int = 0
    """Whose line it is."""

    def __str__(self) -> str:
        if self.kind == "r":
            return f"r{self.byte}"
        name = f"line({self.snp})" if self.kind == "line" else self.kind
        return f"{name} + {self.byte}" if self.byte else name


@dataclass(frozen=True)
class Memory:
    address: int
    index: Place | None = None


@dataclass(frozen=True)
class Label:
    snp: int
    entry: int
    cycle: int


@dataclass(frozen=True)
class Logic:
    """A bitwise function of up to three places."""

    inputs: tuple[Place, ...]
    truth: tuple[int, ...]
    """Its value for each combination of the inputs, of which the first is bit 0."""

    @classmethod
    def of(cls, value: "Place | Logic") -> "Logic":
        return value if isinstance(value, Logic) else cls((value,), (0, 1))

    def inverted(self) -> "Logic":
        return Logic(self.inputs, tuple(1 - bit for bit in self.truth))

    def combined(self, other: "Logic", gate: Callable[[int, int], int]) -> "Logic":
        inputs = tuple(dict.fromkeys(self.inputs + other.inputs))
        if len(inputs) > 3:
            raise MistakeError("the fused logic unit has three inputs, and this needs more")
        return Logic(inputs, tuple(map(gate, self._over(inputs), other._over(inputs))))

    def reed_muller(self) -> int:
        """Bit i says whether the product of the inputs in i is a term of the exclusive sum."""
        rows = range(len(self.truth))
        return sum(sum(self.truth[row] for row in rows if row & ~i == 0) % 2 << i for i in rows)

    def _over(self, inputs: tuple[Place, ...]) -> list[int]:
        moves = [(inputs.index(place), own) for own, place in enumerate(self.inputs)]
        rows = range(1 << len(inputs))
        return [self.truth[sum((row >> at & 1) << own for at, own in moves)] for row in rows]


Value = int | tuple[int, ...] | Place | Memory | Label | Logic


def describe(value: Value) -> str:
    if isinstance(value, int | Place):
        return str(value)
    kinds = {tuple: "a list", Memory: "a memory operand", Label: "a label", Logic: "bitwise logic"}
    return kinds[type(value)]


def number(value: Value, what: str, low: int = -(2**64), high: int = 2**64) -> int:
    if not isinstance(value, int):
        raise MistakeError(f"{what} must be a number, not {describe(value)}")
    if not low <= value <= high:
        raise MistakeError(f"{what} must be from {low} to {high}, not {value}")
    return value


def datum(value: Value, what: str, width: int) -> int:
    """A number that fits in so many bytes, signed or not, as they hold it."""
    span = 1 << 8 * width
    return number(value, what, -span // 2, span - 1) % span
