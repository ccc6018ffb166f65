"""The emulator's log, of which the user sees what the chip model has to say."""

import signal
from pathlib import Path

from fulmine.tools.progress import say
from fulmine_gateway.errors import FulmineError

_MARK = "fulmine: "
_MAX_RELAYED = 20
_TAIL_LINES = 20
_CHUNK = 1 << 16


class EmulatorLog:
    def __init__(self, path: Path) -> None:
        path.write_bytes(b"")
        self._path = path
        self._offset = 0
        self._relayed = 0

    def relay(self) -> None:
        """Show new guest errors and notices. Faulty firmware can make any number of them."""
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
            say(f"{_MARK}no more messages are shown; with --state, emulator.log keeps them all")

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
