"""Cross-validation: detectors that have not seen the recording or patient that they score."""

import re
from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING

from fulmine import model
from fulmine_base.errors import InputError

if TYPE_CHECKING:
    from fulmine.eeg.examples import Examples

# BIDS' subject, or else the file's name up to its first separator: chb01_03, PN00-1.
_PATIENT = re.compile(r"sub-[^_]+|[^-_. ]*")


class LeaveOut(StrEnum):
    RECORDING = "recording"
    PATIENT = "patient"


def groups_of(recordings: Sequence[Path], leave_out: LeaveOut, pattern: str | None) -> list[str]:
    """For each recording, the name of what is left out with it."""
    if leave_out is LeaveOut.RECORDING:
        groups, advice = [str(path.resolve()) for path in recordings], ""
    else:
        groups = [_patient_of(path, pattern) for path in recordings]
        advice = f", and all are {groups[0]}'s; --patient says how paths name them"
    if len(set(groups)) < 2:
        raise InputError(f"--leave-out {leave_out} needs two {leave_out}s or more{advice}")
    return groups


def _patient_of(path: Path, pattern: str | None) -> str:
    try:
        found = re.search(pattern, str(path)) if pattern else _PATIENT.match(path.name)
    except re.error as error:
        raise InputError(f"--patient is no regular expression: {error}") from None
    if not found:
        raise InputError(f"{path}: --patient matches nothing in this path")
    return found[0]


def trained_without(
    examples: Sequence["Examples"], groups: Sequence[str], general: bool
) -> list[model.Model]:
    """For each recording, a model that has seen nothing of its group."""
    from fulmine.eeg import detector, train

    models = {}
    for group in dict.fromkeys(groups):
        others = [e for e, own in zip(examples, groups, strict=True) if own != group]
        try:
            models[group] = detector.to_model((train.general if general else train.patient)(others))
        except InputError as error:
            raise InputError(f"without {group}, {error}") from None
    return [models[group] for group in groups]
