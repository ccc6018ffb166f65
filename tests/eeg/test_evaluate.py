import json

import numpy as np
import pytest
from edfio import EdfAnnotation, EdfSignal
from typer.testing import CliRunner

from fulmine.cli import build_app
from fulmine.eeg import synthetic
from fulmine_base.errors import InputError
from support.eeg import write_edf

SAMPLES = next(synthetic.recording().blocks())[:, :4]
CALM, SEIZURE = SAMPLES[: 10 * 256], SAMPLES[14 * 256 : 30 * 256]


def evaluate(*arguments):
    command = ["evaluate", "eeg", *map(str, arguments)]
    output = CliRunner().invoke(build_app(), command, catch_exceptions=False).stdout
    return json.loads(output) if "--json" in arguments else output


def saved(path, seconds, shown=(), labelled=()):
    """A recording with 16 s of seizure from each time that is `shown`."""
    samples = np.tile(CALM, (seconds // 10, 1))
    for start in shown:
        samples[start * 256 :][: len(SEIZURE)] = SEIZURE
    signals = [EdfSignal(row, 256, label="Cz", physical_dimension="uV") for row in samples.T]
    return write_edf(path, signals, [EdfAnnotation(start, 16, "seizure") for start in labelled])


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    """One seizure that is found, one that is missed, and two false alarms."""
    path = tmp_path_factory.mktemp("mixed") / "a.edf"
    return saved(path, 480, shown=(20, 300, 440), labelled=(20, 160))


def test_the_figures_count_events(mixed):
    result = evaluate(mixed, "--json")
    expected = {"sensitivity": 1 / 2, "precision": 1 / 3, "f1": 2 / 5, "false_alarms_per_day": 360}
    assert {key: result[key] for key in expected} == pytest.approx(expected)
    events = result["recordings"][0]["events"]
    assert [event["onset_s"] for event in events] == pytest.approx([21, 301, 441], abs=1)
    assert result["latency_s"] == events[0]["onset_s"] - 20
    assert result["alert_latency_s"] == result["latency_s"] + 8.25
    assert "seizures found 1 of 2, false alarms 2" in evaluate(mixed)


@pytest.mark.parametrize("option", [("--seizure-threshold", 9), ("--seizure-length", 30)])
def test_a_stricter_rule_finds_nothing(option, mixed):
    result = evaluate(mixed, *option, "--json")
    assert (result["sensitivity"], result["precision"], result["latency_s"]) == (0, None, None)


@pytest.mark.parametrize(("unit", "found"), [("recording", [1, 1, 0]), ("patient", [0, 0, 0])])
def test_what_is_left_out_is_not_trained_on(unit, found, tmp_path):
    """Bob's labels are on calm EEG, so a detector that has only his learns the opposite."""
    paths = [saved(tmp_path / f"ann_{n}.edf", 200, [150], [150]) for n in (1, 2)]
    paths.append(saved(tmp_path / "bob_1.edf", 200, range(100, 184, 16), [0]))
    rows = evaluate(*paths, "--leave-out", unit, "--json")["recordings"]
    assert [row["detected"] for row in rows] == found
    assert len({row["left_out"] for row in rows}) == {"recording": 3, "patient": 2}[unit]


def test_labels_may_overlap_and_pass_the_end(tmp_path):
    (tmp_path / "labels.csv").write_text("onset,duration\n10,16\n12,3\n28,20\n")
    path = saved(tmp_path / "a.edf", 30, [10])
    result = evaluate(path, "--labels", tmp_path / "labels.csv", "--json")
    assert (result["seizures"], result["f1"]) == (1, 1)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--leave-out", "recording"), "needs two recordings"),
        (("--leave-out", "patient", "--patient", "("), "no regular expression"),
        (("--leave-out", "patient", "--model", "a.fmdl"), "takes no --model"),
        (("--general",), "needs --leave-out"),
        (("--seizure-threshold", "nan"), "needs a number"),
        (("--seizure-length", -1), "needs a number of seconds"),
    ],
)
def test_bad_options_are_refused(options, cause, mixed):
    with pytest.raises(InputError, match=cause):
        evaluate(mixed, *options)
