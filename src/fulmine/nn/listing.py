"""The text on either side of the compiler: labels going in, and a table and C coming out."""

import re
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any
from unicodedata import category, normalize

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from fulmine.nn.compiler import Compiled
from fulmine.nn.program import OWN_L2_BYTES, Memory
from fulmine.readers.text import open_text
from fulmine_base import outputs
from fulmine_base.errors import InputError

_MAX_LABELS_BYTES = 1 << 22
_C_BANNER = "/* Written by `fulmine nn compile`. Its weights are not encrypted. */\n"
_C_BYTES_A_LINE = 24
_WIDE_ENOUGH = 200


def read_labels(path: Path) -> list[str]:
    if not path.is_file() or path.stat().st_size > _MAX_LABELS_BYTES:
        raise InputError(f"{path}: not a file of up to {_MAX_LABELS_BYTES >> 20} MB")
    with open_text(path) as file:
        lines = normalize("NFC", file.read()).strip().split("\n")
    names = [" ".join(line.split()) for line in lines if not line.startswith("```")]
    for number, name in enumerate(names, 1):
        if not name or any(category(letter) == "Cc" or letter == "\ufffd" for letter in name):
            raise InputError(f"{path}: line {number} is empty, or is not plain text")
    return names


def check_c_target(path: Path, model: Path, *, force: bool = False) -> None:
    if path.is_dir() or not path.parent.is_dir() or path.resolve() == model.resolve():
        raise InputError(f"{path}: not a file of its own in an existing folder")
    outputs.check(path, lambda head: head.startswith(_C_BANNER.encode()), force=force)


def c_array(stem: str, file: bytes) -> str:
    """Defines `STEM_model` and `STEM_model_size`."""
    name = re.sub(r"\W|^(?=\d)", "_", stem, flags=re.ASCII) + "_model"
    lines = (file[at : at + _C_BYTES_A_LINE] for at in range(0, len(file), _C_BYTES_A_LINE))
    return (
        f"{_C_BANNER}/* clang-format off */\n#include <stddef.h>\n#include <stdint.h>\n\n"
        f"_Alignas(16) const uint8_t {name}[] = {{\n"
        + "".join(f"\t{','.join(map(str, line))},\n" for line in lines)
        + f"}};\n\nconst size_t {name}_size = sizeof({name});\n"
    )


def summary(compiled: Compiled) -> dict[str, Any]:
    program, layers = compiled.program, compiled.layers
    return {
        "layers": [asdict(layer) for layer in layers],
        "flash_bytes": len(program.weights),
        "fram_bytes": program.reach(Memory.FRAM),
        "l2_bytes": program.reach(Memory.L2),
        "l1_bytes": max(
            program.reach(Memory.L1), *(each.l1_offset + each.l1_bytes for each in program.layers)
        ),
        "multiplications": sum(layer.multiplications for layer in layers),
        "cycles": sum(layer.cycles for layer in layers),
        "seconds": sum(layer.seconds for layer in layers),
        "energy_uj": sum(layer.energy_uj for layer in layers),
        "error": layers[-1].error,
        "sample_step": program.sample_step,
        "output_step": min(output.step for output in program.outputs),
    }


def print_table(compiled: Compiled) -> None:
    total = summary(compiled)
    columns = {
        "multiplications": ("MACs", ","),
        "flash_bytes": ("flash B", ","),
        "l1_bytes": ("L1 B", ","),
        "cycles": ("cycles", ","),
        "energy_uj": ("µJ", ",.1f"),
        "error": ("error", ".2%"),
    }
    numbers = (
        Column(title, format(total[key], form), justify="right")
        for key, (title, form) in columns.items()
    )
    first = Column("layer", "network", overflow="fold")
    table = Table(first, "engine", "result", "in", *numbers, box=box.SIMPLE, show_footer=True)
    for layer in total["layers"]:
        figures = (format(layer[key], form) for key, (_, form) in columns.items())
        shape = "×".join(map(str, layer["shape"]))
        table.add_row(Text(layer["name"]), layer["engine"], shape, layer["memory"], *figures)
    # No figure may be cut short, even if the terminal has to wrap the lines.
    console = Console(file=sys.stdout, width=_WIDE_ENOUGH, highlight=False)
    console.print(table)
    console.print(
        f"Predicted: {total['seconds'] * 1e3:,.1f} ms and {total['energy_uj']:,.0f} µJ an inference"
        " at 0.8 V."
        f" One count is {total['sample_step']:.6g} of a sample"
        f" and {total['output_step']:.6g} of an output."
    )
    l2, fram = total["l2_bytes"], total["fram_bytes"]
    lent = l2 and compiled.program.scratch_bytes > OWN_L2_BYTES
    console.print(
        f"Partial results take {l2:,} bytes of L2 and {fram:,} of FRAM."
        + (" Lend that L2 as the option `l2` of fulmine_nn_load(), or FRAM stands in." * bool(lent))
    )
