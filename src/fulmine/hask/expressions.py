"""Expressions. Python's parser reads them, but only the forms listed here are ever carried out."""

import ast
import operator
import re
from collections import ChainMap
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

from fulmine.hask import isa, tables
from fulmine.hask.source import MistakeError
from fulmine.hask.values import Logic, Memory, Place, Value, describe, number

MAX_STEPS = 500_000
"""Statements and terms of expressions, after loops and macros are expanded."""

Names = ChainMap[str, Value]
"""The innermost scope comes first."""

PREDEFINED: dict[str, Value] = {
    **{f"r{byte}": Place("r", byte) for byte in range(isa.REGISTERS)},
    **{kind: Place(kind) for kind in ("bus", "tile", "mesh")},
    "lut": isa.LUT,
    "data": isa.DATA,
}

# Each with the largest value of each argument.
_FUNCTIONS: dict[str, tuple[Callable[..., Value], tuple[int, ...]]] = {
    "line": (lambda snp: Place("line", snp=snp), (isa.SNPS - 1,)),
    "gf_mul": (tables.gf_mul, (255, 255)),
    "aes_sbox": (lambda x: tables.aes_sbox()[x], (255,)),
    "aes_inverse_sbox": (lambda x: tables.aes_sbox().index(x), (255,)),
    "pi": (lambda i: tables.pi_words()[i], (tables.PI_WORDS - 1,)),
    "sine": (tables.sine, (63,)),
}

_GATES: dict[type[ast.AST], Callable[[int, int], int]] = {
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.BitXor: operator.xor,
}
_OPERATORS: dict[type[ast.AST], Callable[[int, int], int]] = {
    **_GATES,
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.floordiv,
    ast.Mod: operator.mod,
    ast.LShift: operator.lshift,
    ast.RShift: operator.rshift,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}

RESERVED = {*PREDEFINED, *_FUNCTIONS, "snp", "now", "ends", "if", "else"}
"""In any letter case. The names that a source defines keep theirs."""

# Checked first, since the parser would print warnings about some strings and numbers.
_WORD = re.compile(r"[a-z_]\w*|0x[\da-f_]+|0b[01_]+|0|[1-9][\d_]*", re.IGNORECASE)


@lru_cache(maxsize=4096)
def _parse(text: str) -> list[ast.expr]:
    for token in re.findall(r"\w+|[^-+*/%&|^~<>=!(),\[\] ]", text):
        if re.fullmatch(r"0\d+", token):
            raise MistakeError(f"{token} could be octal or decimal; leave out the leading zero")
        if not _WORD.fullmatch(token):
            raise MistakeError(f"cannot read {token!r} in {text!r}")
    text = re.sub(
        r"\w+", lambda word: word[0].lower() if word[0].lower() in RESERVED else word[0], text
    )
    try:
        match ast.parse(f"({text},)" if text and text[-1] != "," else f"({text})").body:
            case [ast.Expr(ast.Tuple(items))]:
                return items
    except (SyntaxError, MemoryError):  # the latter is how the parser says "too deep"
        pass
    raise MistakeError(f"cannot read {text!r}; check its commas and brackets")


class Evaluator:
    def __init__(self) -> None:
        self._steps = 0

    def spend(self) -> None:
        self._steps += 1
        if self._steps > MAX_STEPS:
            raise MistakeError(f"the source expands to over {MAX_STEPS:,} statements and terms")

    def values(self, text: str, names: Names) -> list[Value]:
        """Of expressions between commas."""
        try:
            return [self._value(node, names) for node in _parse(text.strip())]
        except RecursionError:
            raise MistakeError("this expression is nested too deeply") from None

    def _value(self, node: ast.expr, names: Names) -> Value:
        self.spend()
        match node:
            case ast.Constant(int(value)):
                return number(value, "a number")
            case ast.Name(name):
                # ChainMap's own look-up raises an exception in each scope, which is slow.
                for scope in names.maps:
                    if name in scope:
                        return scope[name]
                raise MistakeError(f"{name!r} is not defined above this line")
            case ast.UnaryOp(ast.USub(), operand):
                return -number(self._value(operand, names), "what follows a minus")
            case ast.UnaryOp(ast.Invert(), operand):
                inner = self._value(operand, names)
                if isinstance(inner, Place | Logic):
                    return Logic.of(inner).inverted()
                return ~number(inner, "what follows ~")
            case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
                return _apply(op, self._value(left, names), self._value(right, names))
            case ast.Compare(left, [comparison], [right]) if type(comparison) in _OPERATORS:
                return _apply(comparison, self._value(left, names), self._value(right, names))
            case ast.IfExp(test, body, orelse):
                chosen = body if number(self._value(test, names), "a condition") else orelse
                return self._value(chosen, names)
            case ast.List([address]):
                return Memory(number(self._value(address, names), "an address"))
            case ast.Subscript(base, index):
                return _subscript(self._value(base, names), self._value(index, names))
            case ast.Call(ast.Name(name), arguments, []):
                return _call(name, [self._value(each, names) for each in arguments])
        raise MistakeError(f"{ast.unparse(node)!r} is no expression of this language")


def _apply(op: ast.AST, left: Value, right: Value) -> Value:
    if type(op) in _GATES and isinstance(left, Place | Logic):
        if not isinstance(right, Place | Logic):
            raise MistakeError(f"logic takes registers and buses, not {describe(right)}")
        return Logic.of(left).combined(Logic.of(right), _GATES[type(op)])
    function = _OPERATORS[type(op)]
    if isinstance(left, Place) and isinstance(op, ast.Add | ast.Sub):
        byte = function(left.byte, number(right, "an offset"))
        last = (isa.REGISTERS if left.kind == "r" else isa.BUS_BYTES) - 1
        return replace(left, byte=number(byte, f"the byte reached from {left}", 0, last))
    first, second = number(left, "this operand"), number(right, "this operand")
    if isinstance(op, ast.LShift | ast.RShift):
        number(second, "a shift", 0, 64)
    if isinstance(op, ast.Div | ast.Mod) and second == 0:
        raise MistakeError("division by zero")
    return number(int(function(first, second)), "a result")


def _subscript(base: Value, index: Value) -> Value:
    if isinstance(base, tuple):
        return base[number(index, "an index into this list", 0, len(base) - 1)]
    if not isinstance(index, Place):
        raise MistakeError("an index is a register or a line; write a fixed address as [ADDRESS]")
    return Memory(number(base, "a table's address"), index)


def _call(name: str, arguments: list[Value]) -> Value:
    if name not in _FUNCTIONS:
        raise MistakeError(f"there is no function {name!r}, only {', '.join(_FUNCTIONS)}")
    function, limits = _FUNCTIONS[name]
    if len(arguments) != len(limits):
        raise MistakeError(f"{name}() takes {len(limits)} argument(s), not {len(arguments)}")
    pairs = zip(arguments, limits, strict=True)
    return function(*(number(each, f"an argument of {name}()", 0, top) for each, top in pairs))
