"""Calm EEG made loud in ways that are no seizure, for a general detector to learn from."""

import numpy as np
from numpy.typing import NDArray

from fulmine.eeg import RATE_HZ, WINDOW

# A quiet background is also raised, at most to this RMS: other people and montages are louder.
_LOUD_BACKGROUND_UV = 50
_ALPHA_HZ, _ALPHA_UV = (8, 13), (20, 150)
_SWING_HZ, _SWING_UV = (0.1, 1.5), (50, 600)
_MAINS_UV = (10, 150)
_NOISE_UV = (5, 40)


def decoys(calm_uv: NDArray[np.float64]) -> NDArray[np.float64]:
    """Several windows of one channel for each of these windows × channels × samples."""
    # Only uniform draws are used: NumPy may change its other distributions between releases.
    rng = np.random.default_rng(0)
    count, channels, _ = calm_uv.shape
    t = np.arange(WINDOW) / RATE_HZ

    def between(limits: tuple[float, float]) -> NDArray[np.float64]:
        low, high = np.log(limits)
        return np.asarray(np.exp(rng.uniform(low, high, (count, 1))))

    def phase(hz: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.asarray(2 * np.pi * (hz * t + rng.random((count, 1))))

    def background() -> NDArray[np.float64]:
        channel = calm_uv[np.arange(count), (rng.random(count) * channels).astype(int)]
        own_uv = np.maximum(channel.std(axis=1, keepdims=True), 1)
        # As loud as the whole window, so that no single channel's artefact is learnt as calm.
        whole_uv = np.sqrt(calm_uv.var(axis=2).mean(axis=1, keepdims=True))
        gain = np.maximum(_LOUD_BACKGROUND_UV / whole_uv, 1) ** rng.random((count, 1))
        return np.asarray(channel * gain * whole_uv / own_uv)

    def alpha() -> NDArray[np.float64]:
        """It waxes and wanes, and is not quite a sine."""
        turns, envelope = phase(between(_ALPHA_HZ)), 1 + 0.4 * np.sin(phase(between((0.3, 1.5))))
        wave = np.sin(turns) + between((0.02, 0.3)) * np.cos(2 * turns)
        return np.asarray(between(_ALPHA_UV) * envelope * wave)

    additions = (
        alpha(),
        alpha(),
        between(_SWING_UV) * np.sin(phase(between(_SWING_HZ))),
        between(_MAINS_UV) * np.sin(phase(np.where(rng.random((count, 1)) < 0.5, 50.0, 60.0))),
        between(_NOISE_UV) * rng.uniform(-2, 2, (count, WINDOW)),
    )
    return np.concatenate([background() + addition for addition in additions])[:, None]
