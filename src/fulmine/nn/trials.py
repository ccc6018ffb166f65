"""A user's inputs through the host's reference, without those whose result would be wrong."""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from fulmine.nn import samples, windows
from fulmine.nn.graph import Array
from fulmine.nn.reference import Answer, Reference, clipped_share, to_counts
from fulmine_base.errors import InputError

# Shares of the input's root mean square, and of one layer's values.
_MOST_CLIPPED, _MOST_ROUNDED = 0.05, 0.02
_MOST_SATURATED = 0.01
_REMEDY = "Compile with --calibrate on a .npy file of inputs as"
_TOO_LARGE = f"too large for the model, whose result would be wrong. {_REMEDY} large"


def _rounded_share(counts: Array) -> float:
    return float(np.linalg.norm(counts - np.round(counts)) / (np.linalg.norm(counts) or 1))


def on_the_host(
    host: Reference, source: Path, names: list[str], say: Callable[[str], None]
) -> Iterator[tuple[Array, Answer]]:
    """Each input as a sensor would give it, and its answer. Its name is appended to `names`."""
    program = host.program
    shape, step = program.tensors[0].shape, program.sample_step
    if is_recording := windows.is_recording(source):
        named = windows.read(source, shape, step, say)
    else:
        real = samples.read(source, shape, say, None, program.interface)
        named = ((name, x if x.dtype == np.uint8 else x / step) for name, x in real)
    warned, skipped = set[str](), []

    def warn_once(kind: str, text: str) -> None:
        if kind not in warned:
            warned.add(kind)
            say(f"Warning: {text}")

    for name, given in named:
        counts, saturated = to_counts(given, 1), [0.0]
        answer, lost = host.answer(counts, saturated), clipped_share(program, given)
        if lost > _MOST_CLIPPED or max(saturated) > _MOST_SATURATED:
            skipped.append(name)
            if is_recording:  # One artefact must not end a long recording.
                continue
            raise InputError(f"{name} is {_TOO_LARGE}")
        if lost:
            warn_once("clipped", f"{name} is clipped, which changes it by {lost:.1%}.")
        elif any(saturated):
            warn_once("saturated", f"{name} saturates part of a layer. {_REMEDY} large.")
        elif not program.interface.step and (lost := _rounded_share(given)) > _MOST_ROUNDED:
            warn_once("small", f"rounding to counts changes {name} by {lost:.0%}. {_REMEDY} small.")
        names.append(name)
        yield counts, answer
    if not names:
        raise InputError(f"{source}: every window is {_TOO_LARGE}")
    if skipped:
        count = f"{len(skipped):,} of {len(skipped) + len(names):,}"
        say(f"Skipped {count} windows, first {skipped[0]}, as {_TOO_LARGE}.")
