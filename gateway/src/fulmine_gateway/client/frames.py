"""Frames and their payloads."""

from fulmine_gateway.payloads import ack, eeg
from fulmine_gateway.payloads.eeg import MAX_CHANNELS, SYNTHETIC, Flaw, Montage, read_header
from fulmine_gateway.payloads.face import decode as decode_face
from fulmine_gateway.payloads.label import decode as decode_label
from fulmine_gateway.wire.frame import Frame, KeySet, Kind, seal, unseal
