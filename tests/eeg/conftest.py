import numpy as np
import pytest
from typer.testing import CliRunner

from fulmine import sensors
from fulmine.cli import build_app
from fulmine.inputs import prepare_adc
from fulmine_gateway.payloads.eeg import Montage
from support import host_firmware
from support.eeg import CHB05, CHB05_TRAINING_S, cut_chb05


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    return host_firmware.build_sample("eeg", tmp_path_factory.mktemp("host"))


@pytest.fixture
def stream(sample, tmp_path):
    """`stream(source)` runs the sample on a recording, or on ADC codes as frames × channels."""

    def run(source, model_file=None, payload=None, program=sample, step_uv=0.5):
        target = tmp_path / "adc"
        if isinstance(source, np.ndarray):
            count = source.shape[1]
            montage = Montage(("x",) * count, step_uv, (0.0,) * count)
            sensors.write_adc(target, [source], count, 256, montage.to_bytes())
        else:
            prepare_adc(source, target)
        return host_firmware.run(program, tmp_path, ADC=target, MODEL=model_file, payload=payload)

    return run


@pytest.fixture(scope="session")
def train():
    """`train(*arguments)` runs `fulmine train eeg`, and gives its output."""

    def run(*arguments):
        command = ["train", "eeg", *map(str, arguments)]
        result = CliRunner().invoke(build_app(), command, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.output

    return run


@pytest.fixture(scope="session")
def chb05_model(data, train, tmp_path_factory):
    """A detector trained on the first half of each class, given as one file each."""
    folder = tmp_path_factory.mktemp("chb05")
    pieces = [cut_chb05(data(CHB05), folder / f"{s}.edf", s, e) for s, e in CHB05_TRAINING_S]
    train(*pieces, "--out", folder / "patient.fmdl")
    return folder / "patient.fmdl"
