"""A compiled network, and its sections in a model file. firmware/lib/nn/program.h is the twin."""

import hashlib
import math
import struct
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass, fields
from enum import IntEnum, StrEnum
from functools import cached_property
from typing import Self

import numpy as np

from fulmine_base.model import Kind, Model

FORMAT = 2
"""A later format appends words to a layer, whose zeros mean what the earlier ones did."""
BLOCK = 16
NO_TENSOR = -1
MAX_SIDE = 65535
MAX_STRIDE = 255
MAX_VALUES = 1 << 24
MAX_LAYERS = 1024
MAX_OUTPUTS = 64
MAX_NAME_BYTES = 63
MAX_RESIDUAL_SHIFT = 30
PROBABILITY_ONE = 32767

STAGE_BYTES = 12 << 10
"""Each of the three buffers in L2 through which ciphertext passes."""
L1_BYTES = 58 << 10
"""The rest holds the workers' stacks and the tile of Zephyr's crypto driver."""
SCRATCH_BYTES = (2048 - 64) << 10
"""The rest of FRAM is the outbox."""
L2_BYTES = 128 << 10
"""The most of L2 that a network is planned for. What an application does not lend is in FRAM."""
L2_WITH_OUTPUTS_BYTES = 140 << 10
"""And the most for that and the application's buffer for the outputs together."""
OWN_L2_BYTES = 2 * STAGE_BYTES
"""A network that needs no more has no use for two of the buffers, and keeps its tensors there."""
IN_L1 = 1 << 30
"""In a tensor's offset: the rest of it counts from the start of the network's part of L1."""

DOT_LANES = 4
"""The weights in a word of the engine DOT, and the outputs that it makes at a time."""
DOT_MIN_QF, DSP_MAX_QF = 8, 30
DEPTHWISE_TAPS = 3

SCALE = np.dtype([("bias", "<i4"), ("multiplier", "<i2"), ("shift", "<u2")])
"""One channel's `(value * multiplier + bias) >> shift`."""
SEGMENTS = 256
TABLE = np.dtype(("<i4", SEGMENTS + 1))
"""A curve's knots, `1 << curve_shift` counts apart around zero. The outer segments run on."""

# Format, sealed, softmax, exponent rate, scratch bytes, output step, sample step, digest.
_HEADER = struct.Struct("<5Iff12s")
_OUTPUT = struct.Struct("<7iIf")
# Channels last, step, low, high. The shape follows.
_INTERFACE = struct.Struct("<I3d")


class Engine(IntEnum):
    HWCE = 0
    CORES = 1
    COPY = 2
    RESHAPE = 3
    MOVE = 4
    # These two use the harts' DSP instructions, on 8-bit weights. They round once a chunk.
    DOT = 5
    DEPTHWISE = 6


class Memory(StrEnum):
    L1 = "L1"
    L2 = "L2"
    FRAM = "FRAM"


class Pooling(IntEnum):
    NONE = 0
    MAX = 1
    MEAN = 2
    MEAN_WITH_PADDING = 3


class Combining(IntEnum):
    ADD = 0
    MULTIPLY = 1


class Curve(IntEnum):
    NONE = 0
    SLOPES = 1  # a SCALE for each channel's negative values
    TABLE = 2


class Exactness(IntEnum):
    """Whether a layer rounds as an 8-bit file does. See exact.py."""

    NONE = 0
    EXACT = 1
    OF_BYTES = 2  # and its source's counts are 0 to 255, which halves the work of DOT


class Softmax(IntEnum):
    NONE = 0
    PLAIN = 1
    LOG = 2


class Mode(IntEnum):
    CRY_CNN_SW = 0
    KEC_CNN_SW = 1
    SW = 2


def parts(whole: int, part: int) -> int:
    return -(-whole // part)


def whole_blocks(size: int) -> int:
    return parts(size, BLOCK) * BLOCK


@dataclass(frozen=True)
class Tensor:
    """Maps of int16, cut into bricks of whole rows.

    In L2 or FRAM, which share their offsets, a brick is one XTS data unit. A tensor in L1 is one
    plain brick.
    """

    channels: int
    height: int
    width: int
    brick_channels: int
    brick_rows: int
    offset: int = 0

    @property
    def shape(self) -> tuple[int, int, int]:
        return self.channels, self.height, self.width

    @property
    def brick_bytes(self) -> int:
        return whole_blocks(2 * self.brick_channels * self.brick_rows * self.width)

    @property
    def size(self) -> int:
        bricks = parts(self.channels, self.brick_channels) * parts(self.height, self.brick_rows)
        return bricks * self.brick_bytes

    @property
    def end(self) -> int:
        return self.offset + self.size

    @cached_property
    def memory(self) -> Memory:
        """Where it lies, if the application lends the network L2."""
        if self.offset & IN_L1:
            return Memory.L1
        return Memory.L2 if self.end <= L2_BYTES else Memory.FRAM


@dataclass(frozen=True)
class Axis:
    """How a layer treats its rows, or its columns.

    Each input map is spread over `pieces * phases` planes, so that a filter of `taps` weights on
    each plane adds up to the whole kernel. Pixel n of a plane is the input's
    `first + (n + piece * taps) * step + phase`, or zero outside it. Every `skip`th sum is kept.
    """

    first: int
    step: int
    phases: int
    pieces: int
    taps: int
    skip: int
    length: int  # before pooling
    pool_size: int
    pool_stride: int
    pool_pad: int

    @property
    def planes(self) -> int:
        return self.pieces * self.phases

    def sums(self, kept: int) -> int:
        return (kept - 1) * self.skip + 1


@dataclass(frozen=True)
class Layer:
    """Filter, scale, add or multiply, clip, bend and pool, in that order.

    Layer n writes tensor n + 1. A residual may have one value for each channel.
    """

    rows: Axis
    columns: Axis
    engine: Engine
    source: int
    residual: int
    first_channel: int  # of a copy, which reads zeros outside its source
    groups: int
    filter_size: int  # HWCE's, or 0
    bits: int
    pooling: Pooling
    tile_rows: int = 1
    tile_outputs: int = 1
    tile_inputs: int = 1
    batch: int = 1  # the outputs that are scaled and stored at a time
    gather_harts: int = 1
    mode: Mode = Mode.CRY_CNN_SW
    raw_bytes: int = 0
    sums_bytes: int = 0
    slot_bytes: int = 0
    chunk_bytes: int = 0
    weights_offset: int = 0
    qf: int = 0
    residual_multiplier: int = 0
    residual_shift: int = 0
    low: int = 0
    high: int = 0
    # Format 1 ends here.
    combining: int = Combining.ADD
    residual_channel: int = 0  # where a residual of fewer channels starts
    curve: int = Curve.NONE
    curve_shift: int = 0
    moves_offset: int = 0  # in entries
    reach_channels: int = 0  # of the source, from which a move's tile can come
    reach_rows: int = 0
    chunk_rows: int = 0  # it looks through `tile_inputs` channels and so many rows in a step
    exactness: int = Exactness.NONE
    sums_low: int = 0  # an exact layer's sums are clipped, and multiplied like its residual
    sums_high: int = 0
    sums_multiplier: int = 0
    l1_offset: int = 0  # of its buffers
    keeps_l1: int = 0  # whether it leaves a tensor there for a later layer

    @property
    def filters(self) -> bool:
        return self.engine in (Engine.HWCE, Engine.CORES) or self.on_dsp

    @property
    def on_dsp(self) -> bool:
        return self.engine in (Engine.DOT, Engine.DEPTHWISE)

    @property
    def slots(self) -> int:
        """The DSP engines gather nothing ahead, so they need no double buffer."""
        return 1 if self.on_dsp else 2

    @property
    def planes(self) -> int:
        return self.rows.planes * self.columns.planes

    @property
    def lanes(self) -> int:
        return 16 // self.bits

    @property
    def curve_bytes(self) -> int:
        slopes = self.tile_outputs * SCALE.itemsize if self.curve == Curve.SLOPES else 0
        return TABLE.itemsize if self.curve == Curve.TABLE else slopes

    @property
    def scales_bytes(self) -> int:
        """With the curve, which follows them."""
        return whole_blocks(self.tile_outputs * SCALE.itemsize + self.curve_bytes)

    @property
    def l1_bytes(self) -> int:
        return self.raw_bytes + self.sums_bytes + self.slots * self.slot_bytes

    def weights_bytes(self, groups: int, outputs: int, inputs: int) -> int:
        """Of a chunk, with so many outputs and inputs in each of its groups."""
        depth = inputs * self.planes * self.rows.taps * self.columns.taps
        if self.engine == Engine.DEPTHWISE:
            return groups * outputs * depth
        if self.engine == Engine.DOT:
            return groups * parts(outputs, DOT_LANES) * parts(depth, DOT_LANES) * DOT_LANES**2
        return 2 * groups * parts(outputs, self.lanes) * depth

    def chunks(self, source: Tensor) -> int:
        """The steps that one tile of the output takes."""
        if self.engine == Engine.MOVE:
            bands = parts(self.reach_rows, self.chunk_rows)
            return parts(self.reach_channels, self.tile_inputs) * bands
        return parts(source.channels // self.groups, self.tile_inputs) if self.filters else 1

    def units(self, source: Tensor, output: Tensor) -> list[int]:
        """The sizes of its XTS data units in flash: each tile's chunks, and then its scales."""
        chunks = [self.chunk_bytes] * self.chunks(source) if self.filters else []
        return [*chunks, self.scales_bytes] * parts(output.channels, self.tile_outputs)

    def carries(self, source: Tensor) -> bool:
        """Whether it keeps sums of 32 bits from one chunk to the next."""
        return bool(self.exactness) and self.chunks(source) > 1

    def flash_bytes(self, source: Tensor, output: Tensor) -> int:
        tile = self.chunks(source) * self.chunk_bytes + self.scales_bytes
        return tile * parts(output.channels, self.tile_outputs)

    def words(self) -> list[int]:
        rows, columns, *rest = astuple(self)
        return [*rows, *columns, *rest]

    @classmethod
    def from_words(cls, words: Sequence[int]) -> Self:
        axis = len(fields(Axis))
        names = [field.name for field in fields(cls)[2:]]
        rest = dict(zip(names, words[2 * axis :], strict=False))
        return cls(
            Axis(*words[:axis]),
            Axis(*words[axis : 2 * axis]),
            engine=Engine(rest.pop("engine")),
            pooling=Pooling(rest.pop("pooling")),
            mode=Mode(rest.pop("mode")),
            **rest,
        )


_LAYER_WORDS = {1: 44, FORMAT: 2 * len(fields(Axis)) + len(fields(Layer)) - 2}


def marked_as_sealed(header: bytes) -> bytes:
    """The section NNET, in whichever format it is, for weights that are encrypted."""
    format_, _, *rest = _HEADER.unpack(header)
    return _HEADER.pack(format_, True, *rest)


@dataclass(frozen=True)
class Output:
    """A tensor, as one of the network's outputs."""

    tensor: int
    channel_stride: int  # how far apart neighbours lie in the order of the network's file
    row_stride: int
    column_stride: int
    softmax: Softmax
    classes: int  # of each of the softmax's vectors
    class_stride: int
    exponent_rate: int
    """One count of the tensor as a power of two, with 24 fractional bits."""
    step: float
    """The value of one count of the output."""

    @property
    def strides(self) -> tuple[int, int, int]:
        return self.channel_stride, self.row_stride, self.column_stride


@dataclass(frozen=True)
class Interface:
    """The input as the network's file declares it. Only the host reads this."""

    shape: tuple[int, ...]  # without the batch
    channels_last: bool = False
    step: float = 0  # of a quantised file's integers, which stand for `low` to `high`
    low: float = -math.inf
    high: float = math.inf


@dataclass(frozen=True)
class Program:
    tensors: Sequence[Tensor]
    layers: Sequence[Layer]
    input_scales: bytes
    """A SCALE for each channel of pixels, and then one for each channel of samples."""
    weights: bytes
    """A block of zeros, by which a node checks its key, and then every layer's units."""
    outputs: Sequence[Output]
    interface: Interface
    sample_step: float
    """The value of one count of an input of samples."""
    moves: bytes = b""
    """The tables of moves.py."""
    may_saturate: bytes = b""
    """For each layer, whether 16 bits end before its values must. Only the host reads this."""
    names: Sequence[str] = ()
    """Of the first output's values."""
    digest: bytes = b""
    """Of the plain model. It leads every tweak of the weights."""
    sealed: bool = False

    @property
    def output_step(self) -> float:
        return self.outputs[0].step

    @property
    def output_sizes(self) -> list[int]:
        return [math.prod(self.tensors[output.tensor].shape) for output in self.outputs]

    @property
    def scratch_bytes(self) -> int:
        return max(tensor.end for tensor in self.tensors if tensor.memory != Memory.L1)

    def reach(self, memory: Memory) -> int:
        """The end of the highest tensor in a memory."""
        return max((t.end & ~IN_L1 for t in self.tensors if t.memory == memory), default=0)

    def units(self) -> Iterator[int]:
        yield BLOCK
        for layer, output in zip(self.layers, self.tensors[1:], strict=True):
            yield from layer.units(self.tensors[layer.source], output)

    def to_model(self, version: int = 1) -> Model:
        shape, *interface = astuple(self.interface)
        sections = [
            (b"TENS", np.array([astuple(tensor) for tensor in self.tensors], "<i4").tobytes()),
            (b"LAYR", np.array([layer.words() for layer in self.layers], "<i4").tobytes()),
            (b"OUTS", b"".join(_OUTPUT.pack(*astuple(output)) for output in self.outputs)),
            (b"MOVE", self.moves),
            (b"FILE", _INTERFACE.pack(*interface) + np.array(shape, "<i4").tobytes()),
            (b"ROOM", self.may_saturate),
            (b"NORM", self.input_scales),
            (b"NAME", b"".join(name.encode() + b"\0" for name in self.names)),
            (b"WGHT", self.weights),
        ]
        header = _HEADER.pack(
            FORMAT,
            self.sealed,
            self.outputs[0].softmax,
            self.outputs[0].exponent_rate,
            self.scratch_bytes,
            self.output_step,
            self.sample_step,
            self.digest or hashlib.sha256(b"".join(data for _, data in sections)).digest(),
        )
        return Model(Kind.NETWORK, [(b"NNET", header), *sections], version)

    @classmethod
    def parse(cls, model: Model) -> Self:
        """Raises ValueError for another format. `soundness.read_program` checks the values."""
        header = model.section(b"NNET")
        if len(header) != _HEADER.size or _HEADER.unpack(header)[0] not in _LAYER_WORDS:
            raise ValueError(f"the network is not of a format up to {FORMAT}; compile it again")
        format_, sealed, softmax, rate, _, output_step, sample_step, digest = _HEADER.unpack(header)

        def table(type_: bytes, width: int) -> list[list[int]]:
            section = model.section(type_)
            if not section or len(section) % (4 * width):
                raise ValueError(f"its {type_.decode()} section has a wrong length")
            return list(np.frombuffer(section, "<i4").reshape(-1, width).tolist())

        try:
            tensors = [Tensor(*row) for row in table(b"TENS", len(fields(Tensor)))]
            if format_ == 1:
                (channels, rows, columns), kind = tensors[-1].shape, Softmax(bool(softmax))
                place = (len(tensors) - 1, rows * columns, columns, 1)
                outputs = [Output(*place, kind, channels * rows * columns, 1, rate, output_step)]
                interface = Interface(tensors[0].shape)
            else:
                outputs = [Output(*row) for row in _OUTPUT.iter_unpack(model.section(b"OUTS"))]
                last, *integers = _INTERFACE.unpack_from(declared := model.section(b"FILE"))
                shape = np.frombuffer(declared[_INTERFACE.size :], "<i4").tolist()
                interface = Interface(tuple(shape), bool(last), *integers)
            return cls(
                tensors=tensors,
                layers=[Layer.from_words(row) for row in table(b"LAYR", _LAYER_WORDS[format_])],
                input_scales=model.section(b"NORM"),
                weights=model.section(b"WGHT"),
                outputs=outputs,
                interface=interface,
                sample_step=sample_step,
                moves=model.section(b"MOVE") if format_ > 1 else b"",
                may_saturate=dict(model.sections).get(b"ROOM", b""),
                names=model.section(b"NAME").decode().split("\0")[:-1],
                digest=digest,
                sealed=bool(sealed),
            )
        except (ValueError, struct.error) as error:
            raise ValueError(f"the network is damaged: {error}") from None
