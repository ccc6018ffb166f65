"""One use of an ONNX operator, as the functions that build its layers see it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import onnx

from fulmine.nn.builder import Builder
from fulmine.nn.graph import Array
from fulmine.nn.program import MAX_SIDE
from fulmine.nn.views import UnsupportedError, Value


@dataclass(frozen=True)
class Call:
    builder: Builder
    node: onnx.NodeProto
    opset: int
    inputs: list[Any]  # each a Value, a constant array, or None
    attributes: dict[str, Any]
    batch: int  # the file's own, where it is fixed; the builder's is one

    @property
    def operator(self) -> str:
        return self.node.op_type

    @property
    def x(self) -> Value:
        if not isinstance(self.inputs[0], Value):
            raise UnsupportedError("takes a constant where the network's data should be")
        return self.inputs[0]

    def constant(self, number: int, attribute: str = "", default: Any = None) -> Any:
        """An input that is fixed, which older operator sets give as an attribute."""
        given = self.inputs[number] if number < len(self.inputs) else None
        if isinstance(given, Value):
            raise UnsupportedError(f"needs a constant as its input {number + 1}")
        return self.attributes.get(attribute, default) if given is None else given

    def numbers(
        self, attribute: str, each: int = 1, least: int = 1, default: int = 1
    ) -> tuple[int, ...]:
        """An attribute that has `each` whole numbers for every spatial axis."""
        count = each * (len(self.x.shape) - 2)
        given = tuple(self.attributes.get(attribute, [default] * count))
        if len(given) != count or not all(
            isinstance(n, int) and least <= n <= MAX_SIDE for n in given
        ):
            raise UnsupportedError(
                f"needs as its {attribute} {count} numbers from {least:,} to {MAX_SIDE:,}"
            )
        return given

    def axes(self, given: Sequence[int] | Array) -> list[int]:
        """Axes of the first input, counted from the front."""
        return [range(len(self.x.shape))[int(axis)] for axis in np.ravel(given)]

    def of(self, operator: str, *inputs: Any) -> "Call":
        """Another operator, with the same attributes."""
        return replace(self, node=onnx.NodeProto(op_type=operator), inputs=list(inputs))


Operator = Callable[[Call], Any]
"""Gives a Value, or a list for several outputs."""


def printable(text: str | bytes) -> str:
    """Protobuf gives a name that is not UTF-8 as bytes."""
    return text if isinstance(text, str) and text.isprintable() else ascii(text)


def cause(error: Exception) -> str:
    return printable(str(error).partition("\n")[0])


def refusal_of(operators: dict[str, str]) -> str:
    """For operators, each with the name of a place where it is used."""
    listed = ", ".join(f"{operator} (at {name!r})" for operator, name in operators.items())
    return f"unsupported operator{'s' * (len(operators) > 1)}: {listed}"
