"""The rule by which marked windows of EEG raise an alert, and its options."""

from fulmine_gateway.commands.serve import LengthOption, ThresholdOption
from fulmine_gateway.ingest.events import HOLD_OFF_S, Rule, Stretch, join
