"""Model files that users name. The container itself is shared with the gateway."""

from pathlib import Path

from fulmine_base import outputs
from fulmine_base.errors import InputError
from fulmine_base.model import MAGIC, MAX_BYTES, MAX_VERSION, Kind, Model

__all__ = ["MAX_BYTES", "MAX_VERSION", "Kind", "Model", "check_target", "load"]


def load(path: Path, kind: Kind | None = None) -> Model:
    """Read a user's model file. Raises InputError if it is unusable or of another kind."""
    if not path.is_file():
        raise InputError(f"{path}: no such model file")
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path}: larger than the {MAX_BYTES >> 20} MB that flash has for a model")
    try:
        model = Model.from_bytes(path.read_bytes())
    except ValueError as error:
        is_source = path.suffix.lower() in (".onnx", ".tflite")
        advice = "; `fulmine nn compile` makes one of it" * is_source
        raise InputError(f"{path}: {error}{advice}") from error
    if kind is not None and model.kind != kind:
        raise InputError(f"{path}: the model's kind is {model.kind.name}, not {kind.name}")
    return model


def check_target(path: Path, *, force: bool = False) -> None:
    """Refuse, before any training, a place where a model cannot go or would destroy other data."""
    if path.is_dir() or not path.parent.is_dir():
        raise InputError(f"{path}: not a file in an existing folder")
    outputs.check(path, lambda head: head.startswith(MAGIC), force=force)
