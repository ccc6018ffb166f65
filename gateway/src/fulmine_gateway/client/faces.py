"""The face cascade and the measure of likeness, for the kit to train."""

from fulmine_gateway.features.faces import cascade, embedding, likeness, network
from fulmine_gateway.features.faces.cascade import (
    LARGE,
    SCORE_UNIT,
    SHIFT_UNIT,
    SMALL,
    WINDOW_CENTRE,
    Cascade,
)
from fulmine_gateway.features.faces.network import Integers, Layer
from fulmine_gateway.features.faces.pyramid import UNIT, Pyramid, centre, normalise
