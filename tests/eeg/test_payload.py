import numpy as np
import pytest

from fulmine_gateway.payloads.eeg import Montage, check, decode, encode, read_header

MONTAGE = Montage(("C3", "C4", "C3"), 0.25, (0.0, -175000.0, 8.0))
CODES = np.random.default_rng(0).integers(-32768, 32768, (3, 256))


def test_exact_samples_come_back_in_microvolts():
    window = decode(encode(CODES, MONTAGE, first_sample=2**40, score=-1.5))
    np.testing.assert_array_equal(window.microvolts, CODES / 4 + [[0], [-175000], [8]])
    assert window.montage == MONTAGE
    assert (window.header.score, window.header.seizure) == (-1.5, False)
    assert window.header.centre_s == 2**32 + 0.5


def test_all_components_rebuild_the_channels():
    window = decode(encode(CODES, score=2, components=3))
    np.testing.assert_allclose(window.microvolts, CODES, atol=8)
    assert window.header.seizure


@pytest.mark.parametrize("components", [0, 2])
def test_a_payload_of_another_length_or_version_is_refused(components):
    payload = encode(CODES, components=components)
    for wrong in (b"", payload[:23], payload[:-1], payload + b"\0", b"\2" + payload[1:]):
        with pytest.raises(ValueError, match="EEG payload"):
            read_header(wrong)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("components", [0, 2])
def test_damaged_payloads_give_finite_values_or_a_value_error(components):
    rng = np.random.default_rng(components)
    clean = np.frombuffer(encode(CODES, MONTAGE, components=components), np.uint8)
    outcomes = set()
    for _ in range(3000):
        payload, at = clean.copy(), rng.integers(112)
        payload[at : at + 2] = rng.choice([0, 0x7F, 0xFF, rng.integers(256)], 2)
        try:
            header = check(payload.tobytes())
        except ValueError:
            with pytest.raises(ValueError):
                decode(payload.tobytes())
            outcomes.add("refused")
        else:
            window = decode(payload.tobytes())
            assert window.header == header
            assert np.isfinite(window.microvolts).all()
            assert np.isfinite(window.header.centre_s)
            outcomes.add("decoded")
    assert outcomes == {"refused", "decoded"}
