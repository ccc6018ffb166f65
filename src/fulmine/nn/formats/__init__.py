"""Reading the files that networks are published in.

A TFLite file is translated into ONNX's operators, so one reader makes the `graph` from both.
"""

import math
from pathlib import Path

import onnx
import tflite

from fulmine.nn.formats import from_tflite
from fulmine.nn.formats.call import cause
from fulmine.nn.formats.onnx_graph import read
from fulmine_base.errors import InputError

__all__ = ["load", "read"]

# At 4 bits a weight, flash holds a network of 100 MB of floats.
MAX_FILE_BYTES = 256 << 20


def load(path: Path) -> onnx.ModelProto:
    """An ONNX or TFLite file, whatever its name."""
    if not path.is_file():
        raise InputError(f"{path}: no such ONNX or TFLite file")
    if path.stat().st_size > MAX_FILE_BYTES:
        raise InputError(f"{path}: over {MAX_FILE_BYTES >> 20} MB, far more than flash can hold")
    data = path.read_bytes()
    is_tflite = tflite.Model.ModelBufferHasIdentifier(data, 0)
    try:
        model = from_tflite.translated(data) if is_tflite else _onnx(data, path.parent)
    except InputError:
        raise
    except Exception as error:  # neither protobuf nor FlatBuffers has one type for them
        kind = "TFLite" if is_tflite else "ONNX or TFLite"
        raise InputError(f"{path}: not a usable {kind} file ({cause(error)})") from None
    if not model.graph.node:
        raise InputError(f"{path}: not an ONNX or TFLite file, or one without operators")
    return model


def _onnx(data: bytes, folder: Path) -> onnx.ModelProto:
    model = onnx.load_model_from_string(data)
    if sum(math.prod(item.dims) for item in model.graph.initializer) > MAX_FILE_BYTES // 4:
        raise ValueError("it has far more weights than flash can hold")
    onnx.load_external_data_for_model(model, str(folder))
    if model.functions:
        from onnx.inliner import inline_local_functions

        return inline_local_functions(model)
    return model
