"""A stream's EEG: its outline, its samples and its EDF+ file."""

from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Response
from fastapi.responses import StreamingResponse
from pydantic import Field

from fulmine_gateway.features.alerts import is_real_time, moment
from fulmine_gateway.features.eeg.edf import EdfExport
from fulmine_gateway.features.eeg.recording import Recording, Span
from fulmine_gateway.web.context import API, Document, Gateway, NamedStream, binary, download
from fulmine_gateway.wire.frame import stream_name

router = APIRouter(prefix=f"{API}/devices/{{name}}/streams/{{stream}}", tags=["eeg"])

_MAX_SEIZURES = 5000
_MAX_GAPS = 500
_MAX_SAMPLES = 1 << 16


class Outline(Document):
    channels: list[str]
    rate_hz: float
    components: int = Field(description="Of the node's PCA; 0 if it sends exact samples")
    started: datetime = Field(description="The wall time of sample 0")
    real_time: bool = Field(description="False if the node ran at full speed")
    first_sample: int
    end_sample: int
    seizures: list[Span] = Field(description=f"The last {_MAX_SEIZURES}, in seconds")
    events: list[Span] = Field(description="Likewise, the seizures that raised an alert")
    unusable: list[Span] = Field(description="Likewise: flat, clipped or not physiological")
    gaps: list[Span] = Field(description=f"The last {_MAX_GAPS}, in seconds")


def _recording(gateway: Gateway, stream: NamedStream) -> Recording:
    return Recording(gateway.archive, stream)


StreamRecording = Annotated[Recording, Depends(_recording)]


@router.get("/eeg")
def get_outline(recording: StreamRecording) -> Outline:
    """Channels, extent, seizures and gaps."""
    return Outline(
        channels=list(recording.montage.labels),
        rate_hz=recording.rate_hz,
        components=recording.components,
        started=moment(recording.stream.started),
        real_time=is_real_time(recording.stream.status),
        first_sample=recording.first,
        end_sample=recording.end,
        seizures=recording.seizures(_MAX_SEIZURES),
        events=recording.events(_MAX_SEIZURES),
        unusable=recording.unusable(_MAX_SEIZURES),
        gaps=recording.last_holes(_MAX_GAPS),
    )


@router.get("/eeg/samples", **binary())
def get_samples(
    recording: StreamRecording,
    first: Annotated[int, Query(ge=0, lt=2**53)],
    count: Annotated[int, Query(ge=1, le=_MAX_SAMPLES)],
) -> Response:
    """Microvolts as little-endian float32, channel after channel. NaN where nothing is stored."""
    microvolts = recording.read(first, count).astype("<f4")
    return Response(microvolts.tobytes(), media_type="application/octet-stream")


@router.get("/eeg.edf", **binary())
def get_edf(
    recording: StreamRecording, start_s: float | None = None, duration_s: float | None = None
) -> Response:
    """The recording, or a part of it, as EDF+ with seizures and gaps as annotations."""
    edf, stream = EdfExport(recording, start_s, duration_s), recording.stream
    part = "" if start_s is None else f"-from-{start_s:.0f}s"
    headers = download(f"{stream.device}-{stream_name(stream.stream)}{part}.edf")
    headers["content-length"] = str(edf.size)
    return StreamingResponse(edf, headers=headers, media_type="application/octet-stream")
