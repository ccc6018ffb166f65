"""`fulmine train eeg` and `fulmine evaluate eeg`."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any

import typer

from fulmine import eeg, model
from fulmine.eeg import options
from fulmine.eeg.leaving_out import LeaveOut, groups_of, trained_without
from fulmine_base import files
from fulmine_base.errors import InputError
from fulmine_base.outputs import ForceOption
from fulmine_base.progress import say
from fulmine_gateway.client.events import LengthOption, Rule, ThresholdOption


def train_eeg(
    recordings: options.Recordings,
    out: Annotated[Path, typer.Option(metavar="MODEL", help="The model file to write.")],
    labels: options.LabelFiles = None,
    seizure: options.SeizureTexts = None,
    not_seizure: options.OtherTexts = None,
    rate: options.Rate = None,
    unit: options.Unit = None,
    general: Annotated[
        bool, typer.Option("--general", help="Make a detector for people not in the recordings.")
    ] = False,
    model_version: Annotated[
        int, typer.Option(min=1, max=model.MAX_VERSION, help="The number that the node reports.")
    ] = 1,
    force: ForceOption = False,
) -> None:
    """Train a patient's seizure detector on annotated recordings."""
    model.check_target(out, force=force)
    texts = seizure or (), not_seizure or ()
    examples = options.read_examples(recordings, labels or (), texts, rate, unit, typer.echo)

    from fulmine.eeg import detector, train

    detectors = train.general(examples) if general else train.patient(examples)
    out.write_bytes(detector.to_model(detectors, model_version).to_bytes())
    marks = [detectors[0].scores(e.features, e.usable) > 0 for e in examples]
    classes = {"seizure": [e.ictal for e in examples], "other": [e.calm for e in examples]}
    for name, masks in classes.items():
        marked = sum(int(mark[mask].sum()) for mark, mask in zip(marks, masks, strict=True))
        total = sum(int(mask.sum()) for mask in masks)
        typer.echo(f"It marks {marked} of the {total} {name} windows that it was trained on.")
    typer.echo(f"Wrote {out}. Judge it on other recordings: fulmine evaluate eeg --model MODEL")


def evaluate_eeg(
    recordings: options.Recordings,
    model_file: Annotated[
        Path | None,
        typer.Option("--model", metavar="FILE", help="The detector. By default, the general one."),
    ] = None,
    leave_out: Annotated[
        LeaveOut | None,
        typer.Option(help="Score each with a detector that is trained on all the others."),
    ] = None,
    general: Annotated[
        bool, typer.Option("--general", help="Train general detectors, as for patients.")
    ] = False,
    patient: Annotated[
        str | None,
        typer.Option(
            metavar="REGEX",
            help="The part of a path that names its patient. By default, the file's name up to "
            "the first _ or -.",
        ),
    ] = None,
    seizure_threshold: ThresholdOption = Rule.threshold,
    seizure_length: LengthOption = Rule.min_length_s,
    labels: options.LabelFiles = None,
    seizure: options.SeizureTexts = None,
    not_seizure: options.OtherTexts = None,
    rate: options.Rate = None,
    unit: options.Unit = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the figures as JSON.")] = False,
) -> None:
    """Score a seizure detector's alerts against annotated recordings, by events."""
    rule = Rule(seizure_threshold, seizure_length)
    if leave_out and model_file:
        raise InputError("--leave-out trains its own detectors, so it takes no --model")
    if general and not leave_out:
        raise InputError("--general needs --leave-out")
    if patient and leave_out is not LeaveOut.PATIENT:
        raise InputError("--patient needs --leave-out patient")
    groups = groups_of(recordings, leave_out, patient) if leave_out else []
    fixed = None if leave_out else model.load(model_file or eeg.GENERAL_MODEL, model.Kind.EEG)
    texts = seizure or (), not_seizure or ()
    examples = options.read_examples(recordings, labels or (), texts, rate, unit, say)

    from fulmine.eeg import detector
    from fulmine.eeg.evaluate import Outcome, figures

    general = general or leave_out is LeaveOut.PATIENT
    models = [fixed] * len(examples) if fixed else trained_without(examples, groups, general)
    outcomes = []
    for example, chosen in zip(examples, models, strict=True):
        try:
            found = detector.from_model(chosen, example.channels)
        except ValueError as error:
            raise InputError(f"{example.recording.name}: {error}") from None
        outcomes.append(Outcome.of(example, found, rule))
    rows = [
        {
            "recording": str(path),
            "left_out": groups[index] if groups else None,
            **figures([outcome]),
            "events": [event.as_event() for event in outcome.events],
        }
        for index, (path, outcome) in enumerate(zip(recordings, outcomes, strict=True))
    ]
    result = {**figures(outcomes), "recordings": rows}
    print(files.encode_json(result) if as_json else "".join(_lines(result)), end="")


def _lines(result: Mapping[str, Any]) -> Iterator[str]:
    def counts(name: str, row: Mapping[str, Any]) -> str:
        return (
            f"{name}: seizures found {row['detected']} of {row['seizures']}, false alarms "
            f"{row['false_alarms']}, in {row['recorded_s']:,.0f} s "
            f"({row['unusable_s']:,.0f} s unusable)\n"
        )

    def shown(key: str, form: str) -> str:
        return "none" if result[key] is None else form.format(result[key])

    for row in result["recordings"]:
        left_out = row["left_out"] not in (None, str(Path(row["recording"]).resolve()))
        yield counts(row["recording"] + (f" (without {row['left_out']})" if left_out else ""), row)
    yield counts("All", result)
    yield (
        f"Sensitivity {shown('sensitivity', '{:.0%}')}, precision {shown('precision', '{:.0%}')}, "
        f"F1 {shown('f1', '{:.2f}')}, "
        f"false alarms a day {shown('false_alarms_per_day', '{:,.1f}')}\n"
        f"Median latency {shown('latency_s', '{:.1f} s')} to the event's onset, "
        f"{shown('alert_latency_s', '{:.1f} s')} to its alert\n"
    )
