"""The emulator's log, of which the user sees what the chip model has to say."""

import os
import signal
from pathlib import Path

from fulmine_base.errors import FulmineError
from fulmine_base.progress import say

MAX_BYTES = 16 << 20

_KEPT_BYTES = 1 << 20
_MARK = "fulmine: "
_MAX_RELAYED = 20
_TAIL_LINES = 20
_CHUNK = 1 << 16


class EmulatorLog:
    def __init__(self, path: Path, *, bounded: bool) -> None:
        path.write_bytes(b"")
        self._path = path
        self._bounded = bounded
        self._offset = 0
        self._relayed = 0

    def attend(self) -> None:
        """Faulty firmware can cause any number of messages: let it fill neither screen nor disk."""
        self._relay()
        if self._bounded and self._path.stat().st_size > MAX_BYTES:
            os.truncate(self._path, _KEPT_BYTES)
            with self._path.open("ab") as file:
                file.write(b"\n[The log was too long; lines were dropped here.]\n")
            self._offset = min(self._offset, _KEPT_BYTES)

    def _relay(self) -> None:
        if self._relayed >= _MAX_RELAYED:
            return
        with self._path.open("rb") as file:
            file.seek(self._offset)
            lines = [line for line in file.readlines(_CHUNK) if line.endswith(b"\n")]
        self._offset += sum(map(len, lines))
        for line in lines:
            _, mark, message = line.decode(errors="replace").partition(_MARK)
            if mark and self._relayed < _MAX_RELAYED:
                say(mark + message.rstrip())
                self._relayed += 1
        if self._relayed >= _MAX_RELAYED:
            say(f"{_MARK}no more messages are shown; with --state, emulator.log has more")

    def failure(self, emulator: str, status: int) -> FulmineError:
        """Why the emulator ended before the firmware did, in its own words if it left any."""
        with self._path.open("rb") as file:
            file.seek(max(0, self._path.stat().st_size - _CHUNK))
            text = file.read().decode(errors="replace")
        _, found, reason = f"\n{text}".rpartition("\nerror: ")
        if found:
            return FulmineError(f"{emulator}: {reason.strip()}")
        for line in text.splitlines()[-_TAIL_LINES:]:
            if _MARK not in line:
                say(line)
        how = signal.strsignal(-status) if status < 0 else f"status {status}"
        return FulmineError(f"{emulator} ended before the firmware did: {how}")
