"""A network's file as its format's own runtime runs it, and as the host's reference does."""

import numpy as np
import onnxruntime

from fulmine.nn import samples
from fulmine.nn.outputs import in_one_step
from fulmine.nn.reference import Reference, to_counts
from fulmine.nn.soundness import read_program
from fulmine_base.model import Model


def on_onnx_runtime(model, inputs):
    """For each output, a row for each input."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 3
    # Without VNNI, its fused 8-bit kernels saturate.
    options.add_session_config_entry("session.disable_quant_qdq", "1")
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    name = session.get_inputs()[0].name
    runs = [session.run(None, {name: np.float32(x[None])}) for x in inputs]
    return [np.array(output).reshape(len(inputs), -1) for output in zip(*runs, strict=True)]


def on_litert(file, inputs):
    """Likewise, from real values to real values."""
    from ai_edge_litert.interpreter import Interpreter

    interpreter = Interpreter(model_content=file)
    interpreter.allocate_tensors()
    (source,), results = interpreter.get_input_details(), interpreter.get_output_details()
    rows = [[] for _ in results]
    for x in inputs:
        step, zero = source["quantization"]
        if step:
            ends = np.iinfo(source["dtype"])
            x = np.clip(np.round(x / step) + zero, ends.min, ends.max)
        interpreter.set_tensor(source["index"], x.reshape(source["shape"]).astype(source["dtype"]))
        interpreter.invoke()
        for result, kept in zip(results, rows, strict=True):
            step, zero = result["quantization"]
            y = interpreter.get_tensor(result["index"]).ravel().astype(float)
            kept.append((y - zero) * (step or 1))
    return [np.array(kept) for kept in rows]


def counts_of(program, inputs):
    """What a node is fed, for real values in the shape of the network's file."""
    interface, shape = program.interface, program.tensors[0].shape
    maps = [
        samples.as_maps(x.clip(interface.low, interface.high), shape, interface) for x in inputs
    ]
    return to_counts(np.array(maps, float), program.sample_step)


def on_the_host(program, inputs):
    """Likewise, by way of a model file."""
    host = Reference(read_program(Model.from_bytes(program.to_model().to_bytes())))
    rows = (
        in_one_step(program, row) for row in host.outputs(host.scores(counts_of(program, inputs)))
    )
    real = np.array([np.multiply(*row) for row in rows])
    return np.split(real, np.cumsum(program.output_sizes)[:-1], axis=1)


def errors(found, expected):
    """For each output, the root mean square of the difference, relative to that expected."""
    return [np.linalg.norm(a - b) / np.linalg.norm(b) for a, b in zip(found, expected, strict=True)]
