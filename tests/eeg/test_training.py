import numpy as np
import pytest
from edfio import EdfAnnotation, EdfSignal

from fulmine import model
from fulmine.eeg import GENERAL_MODEL, detector, synthetic
from fulmine_base.errors import InputError
from support.eeg import balanced_accuracy, features_of, within, write_edf

SEIZURE = [EdfAnnotation(synthetic.SEIZURE_S[0], np.ptp(synthetic.SEIZURE_S), "seizure")]


def saved(path, channels=23, annotations=SEIZURE):
    samples = next(synthetic.recording().blocks()).T[:channels]
    signals = [EdfSignal(row, 256, label="Cz", physical_dimension="uV") for row in samples]
    return write_edf(path, signals, annotations)


def accuracy(path, channels):
    found = features_of(block[:, :channels] for block in synthetic.recording().blocks())
    marks = detector.from_model(model.load(path), channels).scores(found) > 0
    return balanced_accuracy(marks, within(np.arange(len(marks)) / 2 + 0.5, synthetic.SEIZURE_S))


def test_the_shipped_detector_is_what_training_on_the_excerpts_gives(data, train, tmp_path):
    train(*sorted(data("eeg").rglob("*.edf")), "--general", "--out", tmp_path / "model")
    fresh, shipped = (
        np.frombuffer(b"".join(section for _, section in model.load(path).sections), "<i4")
        for path in (tmp_path / "model", GENERAL_MODEL)
    )
    np.testing.assert_allclose(fresh, shipped, atol=200)


def test_a_model_also_serves_another_number_of_channels(train, tmp_path):
    output = train(saved(tmp_path / "a.edf"), "--out", tmp_path / "model", "--model-version", 7)
    assert "Seizures (its annotations): 12 s to 32 s" in output
    assert model.load(tmp_path / "model").version == 7
    assert accuracy(tmp_path / "model", 23) > 0.95
    assert accuracy(tmp_path / "model", 4) > 0.9


def test_recordings_may_differ_in_channels_and_have_label_files(train, tmp_path):
    (tmp_path / "events.csv").write_text("onset,duration\n12,20\n")
    recordings = [saved(tmp_path / f"{n}.edf", n, None) for n in (2, 23)]
    train(*recordings, *("--labels", tmp_path / "events.csv") * 2, "--out", tmp_path / "model")
    assert accuracy(tmp_path / "model", 2) > 0.95


@pytest.mark.parametrize(
    ("annotations", "cause"),
    [([], "0 windows lie in a seizure"), ([EdfAnnotation(0, 60, "sz")], "0 windows lie outside")],
)
def test_training_needs_both_classes(annotations, cause, train, tmp_path):
    with pytest.raises(InputError, match=cause):
        train(saved(tmp_path / "a.edf", 2, annotations), "--out", tmp_path / "model")
    assert not (tmp_path / "model").exists()


def test_a_recording_is_never_overwritten(train, tmp_path):
    path = saved(tmp_path / "a.edf")
    before = path.read_bytes()
    with pytest.raises(InputError, match="not overwritten"):
        train(path, "--out", path)
    assert path.read_bytes() == before
