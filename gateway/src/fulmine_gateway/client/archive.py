"""What a gateway has stored."""

from fulmine_gateway.features.eeg.recording import events
from fulmine_gateway.storage.archive import Archive, Stream
