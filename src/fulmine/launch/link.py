"""How a node reaches its stack: its identity and its broker's address."""

import errno
import hashlib
import ipaddress
import itertools
import os
import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from cryptography.hazmat.primitives.serialization import Encoding

from fulmine.device import Device
from fulmine.launch.options import Options
from fulmine.provision import HOST_ADDRESS
from fulmine_base.errors import FulmineError, InputError
from fulmine_base.progress import say
from fulmine_gateway.client.identity import Authority, Registry, State, default_state

# How long to wait for a stack to claim its folder, and for one that has done so to be ready.
_ABSENT_S = 10
_STARTING_S = 90
_POLL_S = 0.2


@dataclass(frozen=True)
class Link:
    device: Device
    host: str
    port: int
    state: State | None = None
    """The stack's folder, if this process can read what it stored."""

    def guest_address(self) -> str:
        """The broker's IPv4 address on the board's network. The node resolves no names."""
        address = _ipv4_address(self.host)
        return HOST_ADDRESS if ipaddress.ip_address(address).is_loopback else address

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Keep other runs on this machine from being the same device at the same broker.

        The broker would drop each for the other, and their reports would hold each other's frames.
        """
        place = f"{self.device.name} {self.guest_address()} {self.port}".encode()
        # An abstract socket's name is the same for every state folder, and ends with its process.
        with socket.socket(socket.AF_UNIX) as claim:
            try:
                claim.bind(f"\0fulmine-{hashlib.sha256(self.device.ca + place).hexdigest()}")
            except OSError as error:
                if error.errno != errno.EADDRINUSE:
                    raise
                raise InputError(
                    f"another run is using the device {self.device.name}; stop it, "
                    "or enrol one more with `fulmine device add`"
                ) from None
            yield


def _ipv4_address(host: str) -> str:
    try:
        return socket.gethostbyname(host)
    except (OSError, UnicodeError):
        raise InputError(f"the broker's host {host!r} has no IPv4 address") from None


def local_link(device: Device, state: State) -> Link:
    _await_stack(state)
    endpoints = state.endpoints()
    return Link(device, endpoints.mqtt_host, endpoints.mqtt_port, state)


def _await_stack(state: State) -> None:
    """After `fulmine serve &`, the next command may be here before the stack is."""
    started = time.monotonic()
    for attempt in itertools.count():
        with suppress(FulmineError):
            state.endpoints()
            return
        waited_s = time.monotonic() - started
        if waited_s > _STARTING_S or (waited_s > _ABSENT_S and not state.is_served()):
            return
        if attempt == 0:
            say(f"Waiting for `fulmine serve` in {state.path}...")
        time.sleep(_POLL_S)


def enrolling_state(device: Device, options: Options) -> State:
    """The state folder of the stack that enrolled a device, also if it has been moved since."""
    # A folder that the user names comes first: it may be a copy of the one in the device's file.
    named = options.state, default_state() if os.environ.get("FULMINE_STATE") else None
    for folder in filter(None, (*named, device.state, default_state())):
        with suppress(InputError):
            state = State(folder, create=False)
            if Authority(state).cert.public_bytes(Encoding.DER) == device.ca:
                return state
    tried = options.state or device.state or default_state()
    raise InputError(
        f"{options.device}: the stack in {tried} did not enrol it; name that stack with --state "
        "or --broker, or enrol the device again"
    )


def link_of(options: Options) -> Link | None:
    """The link that `--device` and `--broker` ask for."""
    if options.device is None:
        return None
    device = Device.load(options.device)
    if options.broker is None:
        state = enrolling_state(device, options)
        _warn_of_stale_keys(device, state)
        return local_link(device, state)
    host, _, port = options.broker.rpartition(":")
    if not (host and "/" not in host and port.isdecimal() and 0 < int(port) < 2**16):
        raise InputError(f"--broker needs HOST:PORT, not {options.broker!r}")
    return Link(device, _ipv4_address(host), int(port))


def _warn_of_stale_keys(device: Device, state: State) -> None:
    """The run goes ahead, as it may be a test of what the gateway rejects."""
    enrolled = Registry(state).find(device.name)
    accepted = enrolled.accepted.values() if enrolled else ()
    if (device.xts_key, device.mac_key) not in {(keys.xts, keys.mac) for keys in accepted}:
        say(f"Warning: these keys of {device.name} are revoked, retired or unknown to the gateway.")
