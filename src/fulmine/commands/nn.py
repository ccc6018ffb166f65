"""`fulmine nn compile`: a network becomes a model file for the chip."""

from pathlib import Path
from typing import Annotated

import typer

from fulmine import model
from fulmine_base import files
from fulmine_base.errors import InputError
from fulmine_base.outputs import ForceOption

_NUMBERS = "One number, or one a channel, as A,B,C."
_Json = Annotated[bool, typer.Option("--json", help="Print JSON instead.")]


def compile_(
    network: Annotated[Path, typer.Argument(metavar="NET", help="An ONNX or TFLite file.")],
    out: Annotated[Path, typer.Option(metavar="MODEL", help="The model file to write.")],
    bits: Annotated[int, typer.Option(metavar="16|8|4", help="The width of a weight.")] = 8,
    calibrate: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Typical inputs: photos or .npy files.")
    ] = None,
    mean: Annotated[str | None, typer.Option(help=f"Subtracted from the input. {_NUMBERS}")] = None,
    std: Annotated[
        str | None, typer.Option(help=f"The input is then divided by it. {_NUMBERS}")
    ] = None,
    sample_step: Annotated[
        float | None, typer.Option(help="The input's value for one count of the ADC.")
    ] = None,
    exact: Annotated[
        bool,
        typer.Option(help="Round as an 8-bit file does. Otherwise keep 16 bits, and use HWCE."),
    ] = True,
    labels: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The classes' names, one a line.")
    ] = None,
    c_array: Annotated[
        Path | None, typer.Option(metavar="FILE.c", help="Also write the model as C, to link in.")
    ] = None,
    model_version: Annotated[
        int, typer.Option(min=1, max=model.MAX_VERSION, help="The number that the node reports.")
    ] = 1,
    as_json: _Json = False,
    force: ForceOption = False,
) -> None:
    """Quantise and tile an ONNX or TFLite network, and print what each layer takes."""
    from fulmine.nn import compiler, formats, listing
    from fulmine_base.progress import say

    model.check_target(out, force=force)
    if c_array:
        listing.check_c_target(c_array, out, force=force)
    compiled = compiler.compile_network(
        formats.load(network),
        bits,
        calibrate,
        mean=_numbers("--mean", mean),
        deviation=_numbers("--std", std),
        sample_step=sample_step,
        names=listing.read_labels(labels) if labels else (),
        exactly=exact,
        say=say,
    )
    file = compiled.program.to_model(model_version).to_bytes()
    with files.replacing(out) as target:
        target.write(file)
    if c_array:
        files.write_text(c_array, listing.c_array(c_array.stem, file))
    if as_json:
        print(files.encode_json(listing.summary(compiled)), end="")
    else:
        listing.print_table(compiled)
    say(f"Wrote {out}: {len(file):,} bytes.")


def _numbers(option: str, text: str | None) -> list[float] | None:
    if text is None:
        return None
    try:
        return [float(part) for part in text.strip("[]() ").replace(",", " ").split()]
    except ValueError:
        raise InputError(f"{option} takes numbers, as 0.485,0.456,0.406, not {text!r}") from None
