"""Whether a program makes sense: one from a file before it runs, and a new one before it is saved.

The ranges are those of firmware/lib/nn/program.c. A node also checks each step against its buffers,
of which the host's reference knows nothing.
"""

import math
from collections.abc import Sequence

import numpy as np

from fulmine.nn import curves, moves, outputs
from fulmine.nn.program import (
    BLOCK,
    DEPTHWISE_TAPS,
    DOT_MIN_QF,
    DSP_MAX_QF,
    IN_L1,
    L1_BYTES,
    MAX_LAYERS,
    MAX_NAME_BYTES,
    MAX_OUTPUTS,
    MAX_RESIDUAL_SHIFT,
    MAX_SIDE,
    MAX_STRIDE,
    MAX_VALUES,
    NO_TENSOR,
    SCALE,
    SCRATCH_BYTES,
    STAGE_BYTES,
    Axis,
    Combining,
    Curve,
    Engine,
    Exactness,
    Layer,
    Memory,
    Output,
    Pooling,
    Program,
    Softmax,
    Tensor,
    parts,
)
from fulmine_base.model import Model

_MAX_TAPS = STAGE_BYTES // 2
_MAX_SKIP, _MAX_QF = 5, 62
_INT16_MAX, _INT32_MAX = 32767, 2**31 - 1


def _require(condition: bool, otherwise: str) -> None:
    if not condition:
        raise ValueError(otherwise)


def _within(what: str, value: int, least: int, most: int) -> None:
    _require(least <= value <= most, f"{what} is {value:,}, outside {least:,} to {most:,}")


def _fields_within(item: object, **ranges: tuple[int, int]) -> None:
    for name, (least, most) in ranges.items():
        _within(f"`{name}`", getattr(item, name), least, most)


def _check_tensor(tensor: Tensor) -> None:
    _fields_within(
        tensor,
        **dict.fromkeys(("channels", "height", "width"), (1, MAX_SIDE)),
        brick_channels=(1, tensor.channels),
        brick_rows=(1, tensor.height),
    )
    if tensor.memory == Memory.L1:
        _fields_within(tensor, offset=(IN_L1, IN_L1 + L1_BYTES - tensor.size))
    else:
        _fields_within(tensor, offset=(0, SCRATCH_BYTES))
        _within("the end of its result in FRAM", tensor.end, 0, SCRATCH_BYTES)


def _check_axis(layer: Layer, axis: Axis, result: int) -> None:
    on_hwce, pools = layer.engine == Engine.HWCE, layer.pooling != Pooling.NONE
    _fields_within(
        axis,
        first=(-MAX_SIDE, MAX_SIDE),
        step=(1, MAX_STRIDE),
        phases=(1, axis.step if layer.filters and not layer.on_dsp else 1),
        pieces=(1, _MAX_TAPS if on_hwce else 1),
        taps=(1, layer.filter_size or (_MAX_TAPS if layer.filters else 1)),
        skip=(1, _MAX_SKIP if on_hwce else 1),
        **dict.fromkeys(("pool_size", "pool_stride"), (1, MAX_SIDE if pools else 1)),
        pool_pad=(0, axis.pool_size - 1),
    )
    # Each window holds a value, and no whole window is left over.
    last = (result - 1) * axis.pool_stride - axis.pool_pad
    most = min(last + axis.pool_stride + axis.pool_size - 1, MAX_SIDE)
    _fields_within(axis, length=(max(last, 0) + 1, most))


def _check_fields(layer: Layer, number: int, output: Tensor) -> None:
    sizes = (3, 5) if layer.engine == Engine.HWCE else (0,)
    _require(layer.filter_size in sizes and layer.bits in (16, 8, 4), "no such filter")
    _require(layer.bits == 8 or not layer.on_dsp, "its engine takes 8-bit weights")
    if layer.engine == Engine.DEPTHWISE:
        _require(layer.rows.taps == layer.columns.taps == DEPTHWISE_TAPS, "no such filter")
    least_qf = DOT_MIN_QF if layer.engine == Engine.DOT else 0
    _check_axis(layer, layer.rows, output.height)
    _check_axis(layer, layer.columns, output.width)
    _fields_within(
        layer,
        source=(0, number),
        residual=(NO_TENSOR, number),
        first_channel=(-MAX_SIDE, MAX_SIDE),
        **dict.fromkeys(("groups", "tile_outputs"), (1, output.channels)),
        tile_inputs=(1, MAX_SIDE),
        planes=(1, _MAX_TAPS),
        chunk_bytes=(0, STAGE_BYTES if layer.filters else 0),
        l1_bytes=(0, L1_BYTES),
        l1_offset=(0, L1_BYTES - layer.l1_bytes),
        qf=(least_qf, DSP_MAX_QF if layer.on_dsp else _MAX_QF),
        exactness=(0, max(Exactness)),
        sums_high=(layer.sums_low, _INT16_MAX),
        sums_low=(-_INT16_MAX - 1, _INT16_MAX),
        residual_multiplier=(-_INT16_MAX, _INT32_MAX if layer.exactness else _INT16_MAX),
        residual_shift=(0, MAX_RESIDUAL_SHIFT),
        combining=(0, max(Combining)),
        residual_channel=(0, output.channels - 1),
        curve=(0, max(Curve)),
        curve_shift=(0, curves.MAX_SHIFT),
        low=(-_INT16_MAX - 1, _INT16_MAX),
        high=(layer.low, _INT16_MAX),
    )
    _within("its pooling's area", layer.rows.pool_size * layer.columns.pool_size, 1, MAX_SIDE)


def _check_shapes(layer: Layer, tensors: Sequence[Tensor], output: Tensor) -> None:
    source, shape = (
        tensors[layer.source],
        (output.channels, layer.rows.length, layer.columns.length),
    )
    _within("the number of its sums", math.prod(shape), 1, MAX_VALUES)
    if layer.residual != NO_TENSOR:
        channels, *sides = tensors[layer.residual].shape
        spare = output.channels - channels
        fits = spare == 0 if layer.combining == Combining.MULTIPLY else spare >= 0
        fits = fits and layer.residual_channel <= spare and tuple(sides) in (shape[1:], (1, 1))
        _require(fits, "it adds a tensor of another shape")
    if layer.engine == Engine.RESHAPE:
        _require(math.prod(source.shape) == math.prod(shape), "it reshapes to another size")
    if not layer.filters:
        return
    _require(layer.on_dsp or not layer.exactness, "its engine makes no exact sums")
    inputs, inputs_over = divmod(source.channels, layer.groups)
    outputs, outputs_over = divmod(output.channels, layer.groups)
    _require(not inputs_over and not outputs_over, "its groups differ in size")
    whole_groups = layer.tile_outputs % outputs == 0 and layer.chunks(source) == 1
    fits_group = layer.groups == 1 or outputs % layer.tile_outputs == 0
    _require(whole_groups or fits_group, "a tile straddles two groups")
    _require(inputs == 1 or layer.engine != Engine.DEPTHWISE, "its groups have several inputs")
    weights = layer.weights_bytes(
        parts(layer.tile_outputs, outputs),
        min(layer.tile_outputs, outputs),
        min(layer.tile_inputs, inputs),
    )
    _require(weights <= layer.chunk_bytes, "its weights overflow their chunks")


def _check_moves(program: Program, layer: Layer, output: Tensor) -> None:
    _fields_within(layer, moves_offset=(0, len(program.moves)), chunk_rows=(1, MAX_SIDE))
    _fields_within(layer, tile_rows=(1, output.height), pooling=(Pooling.NONE, Pooling.NONE))
    table = moves.table_of(layer, output.channels, program.moves)
    within = moves.stays_within(table, output.shape, program.tensors[layer.source].shape)
    reach = moves.reach(table, output.shape, layer)
    _require(within and reach == (layer.reach_channels, layer.reach_rows), "it moves from nowhere")


def _check_output(program: Program, output: Output) -> None:
    tensors = program.tensors
    _fields_within(output, tensor=(1, len(tensors) - 1), softmax=(0, max(Softmax)))
    size = math.prod(shape := tensors[output.tensor].shape)
    _fields_within(output, classes=(1, size), class_stride=(1, size))
    _require(output.softmax != Softmax.LOG or output.exponent_rate > 0, "its softmax has no rate")
    places = np.sort(outputs.positions(shape, output.strides))
    whole = size % (output.classes * output.class_stride) == 0
    _require(whole and np.array_equal(places, np.arange(size)), "an output is out of order")
    _require(tensors[output.tensor].memory != Memory.L1, "an output lies in L1")
    _check_untouched(program, output.tensor, len(tensors) - 1)


def _check_interface(program: Program) -> None:
    given = program.interface
    fits = math.prod(given.shape) == math.prod(program.tensors[0].shape)
    fits = fits and min(given.shape, default=0) > 0 and len(given.shape) < 32
    _require(fits and 0 <= given.step < math.inf and given.low < given.high, "its input is unclear")


def _check_untouched(program: Program, read: int, output: int) -> None:
    """Nothing that comes after a tensor may take its place while it is still to be read."""
    kept = program.tensors[read]
    taken = [(other.offset, other.size) for other in program.tensors[read + 1 : output + 1]]
    if kept.memory == Memory.L1:
        layers = program.layers[read - 1 : output]
        _require(all(layer.keeps_l1 for layer in layers[:-1]), "its input is not kept in L1")
        taken += [(IN_L1 + layer.l1_offset, layer.l1_bytes) for layer in layers]
    for offset, size in taken:
        apart = offset >= kept.end or kept.offset >= offset + size
        _require(apart, f"its input is overwritten in {kept.memory}")


def check_program(program: Program, names: Sequence[str] = ()) -> None:
    """Raises ValueError with the cause. `names` are for the input and each layer."""
    tensors, offset = program.tensors, BLOCK
    _within("the number of layers", len(program.layers), 1, MAX_LAYERS)
    _require(len(tensors) == len(program.layers) + 1, "its tensors do not match its layers")
    for number, (tensor, layer) in enumerate(zip(tensors, (None, *program.layers), strict=True)):
        try:
            _check_tensor(tensor)
            if layer:
                _check_fields(layer, number - 1, tensor)
                _check_shapes(layer, tensors, tensor)
                if layer.engine == Engine.MOVE:
                    _check_moves(program, layer, tensor)
                for read in {layer.source, layer.residual} - {NO_TENSOR}:
                    _check_untouched(program, read, number)
                placed = layer.weights_offset == offset and layer.chunk_bytes % BLOCK == 0
                _require(placed, "its weights are out of place")
                offset += layer.flash_bytes(tensors[layer.source], tensor)
        except ValueError as error:
            raise ValueError(f"at layer {names[number] if names else number}, {error}") from None

    _require(tensors[0].memory != Memory.L1, "its input lies in L1")
    _require(offset == len(program.weights), "its layers do not match its weights")
    scales_bytes = 2 * tensors[0].channels * SCALE.itemsize
    _require(len(program.input_scales) == scales_bytes, "its input's scales do not match the input")
    _check_interface(program)
    _within("the number of outputs", len(program.outputs), 1, MAX_OUTPUTS)
    for output in program.outputs:
        _check_output(program, output)
    steps = (program.sample_step, *(output.step for output in program.outputs))
    _require(all(0 < step < math.inf for step in steps), "its values are too large or too small")
    _require(
        len(program.names) in (0, program.output_sizes[0])
        and all(n.isprintable() and len(n.encode()) <= MAX_NAME_BYTES for n in program.names),
        "its labels do not match its outputs, or are not plain text",
    )


def read_program(model: Model) -> Program:
    """The program of a model file. Raises ValueError unless it is whole and sound."""
    program = Program.parse(model)
    try:
        check_program(program)
    except ValueError as error:
        raise ValueError(f"the network is damaged: {error}") from None
    return program
