"""`--forward`: loopback ports of the host that lead into the node."""

import re
import socket
from collections.abc import Sequence

from fulmine.emulators.base import Forward
from fulmine_base.errors import InputError

_FORWARD = re.compile(r"(\d{1,5}):(\d{1,5})(?:/(tcp|udp))?", re.ASCII | re.IGNORECASE)


def parse(texts: Sequence[str]) -> list[Forward]:
    found: dict[tuple[str, int], Forward] = {}
    for text in texts:
        match = _FORWARD.fullmatch(text.strip())
        if not (match and all(0 < int(port) < 2**16 for port in match.group(1, 2))):
            raise InputError(
                f"--forward needs HOSTPORT:GUESTPORT[/udp], ports from 1 to 65535, not {text!r}"
            )
        forward = Forward((match[3] or "tcp").lower(), int(match[1]), int(match[2]))
        if found.setdefault((forward.protocol, forward.host_port), forward) != forward:
            raise InputError(f"--forward leads port {forward.host_port} to two places")
    return list(found.values())


def require_free(forwards: Sequence[Forward]) -> None:
    """libslirp would share a UDP port with whatever else allows that, and split its traffic."""
    for forward in forwards:
        is_tcp = forward.protocol == "tcp"
        with socket.socket(type=socket.SOCK_STREAM if is_tcp else socket.SOCK_DGRAM) as probe:
            # The connections of a run that has just ended do not count.
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, is_tcp)
            try:
                probe.bind(("127.0.0.1", forward.host_port))
            except OSError as error:
                port = f"{forward.host_port}/{forward.protocol}"
                raise InputError(f"--forward cannot listen on {port}: {error.strerror}") from None
