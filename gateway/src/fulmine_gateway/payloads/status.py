"""The status payload (frame kind 4): a version byte and a JSON object.

See docs/reference/frames.md.
"""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

VERSION = 1

_Text = Annotated[str, Field(max_length=128)]
_U64 = Annotated[int, Field(ge=0, lt=2**64)]
_Amount = Annotated[float, Field(ge=0, le=2**64)]


class Status(BaseModel):
    """What a node says about itself, and about the stream before this one."""

    model_config = ConfigDict(strict=True, frozen=True)

    os: _Text = ""
    emulator: _Text = ""
    name: _Text = ""
    version: _Text = ""
    full_speed: bool = False
    previous_stream: Annotated[str, Field(pattern="^[0-9a-f]{16}$")] | None = None
    previous_frames: _U64 = 0
    previous_us: _U64 = 0
    lost: _U64 = 0
    pending: _U64 = 0
    command_counter: _U64 = 0
    max_downlink: _U64 = 0
    image_version: _Text = ""
    model_version: _U64 = 0
    takes_commands: bool = True
    modelled_s: _Amount | None = Field(None, description="Since the board was switched on")
    energy_uj: _Amount | None = Field(None, description="Modelled, over that time")
    regions_uj: dict[_Text, _Amount] = Field({}, max_length=64, description="Parts of that energy")
    power_mw: _Amount | None = Field(None, description="The latest mean, over 10 s or more")


def decode(payload: bytes) -> Status:
    if payload[:1] != bytes([VERSION]):
        raise ValueError("unknown status payload version")
    return Status.model_validate_json(payload[1:])


def encode(status: Status) -> bytes:
    return bytes([VERSION]) + status.model_dump_json().encode()
