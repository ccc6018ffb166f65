import pytest

from scenarios.harness.recorder import Recorder


@pytest.fixture
def chip(tmp_path):
    recorder = Recorder(tmp_path)
    yield recorder
    recorder.bare.close()
