"""The update protocol: commands to a node, and its reports (kind 5).

See docs/reference/frames.md.
"""

import struct
from enum import IntEnum
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

VERSION = 1
CHUNK_BYTES = 4000

_OFFER = struct.Struct("<QBI32s")  # id, target, size, SHA-256
_CHUNK = struct.Struct("<QIB")  # id, offset, whether to report


class Target(IntEnum):
    IMAGE = 1
    MODEL = 2


class Report(BaseModel):
    model_config = ConfigDict(strict=True, frozen=True)

    id: Annotated[str, Field(pattern="^[0-9a-f]{16}$")]
    state: Literal[
        "receiving", "verifying", "installing", "testing", "installed", "reverted", "refused"
    ]
    offset: Annotated[int, Field(ge=0, lt=2**32)] = 0
    reason: Annotated[str, Field(pattern="^[ -~]{0,128}$")] = ""


def offer(update: int, target: Target, size: int, sha256: bytes) -> bytes:
    return _OFFER.pack(update, target, size, sha256)


def chunk(update: int, offset: int, data: bytes, *, wants_report: bool) -> bytes:
    return _CHUNK.pack(update, offset, wants_report) + data


def decode(payload: bytes) -> Report:
    if payload[:1] != bytes([VERSION]):
        raise ValueError("unknown update report version")
    return Report.model_validate_json(payload[1:])
