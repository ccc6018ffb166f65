"""How a node reaches its stack: its identity and its broker's address."""

import ipaddress
import socket
from dataclasses import dataclass

from fulmine.launch.options import Options
from fulmine.provision import HOST_ADDRESS, Device
from fulmine_gateway.errors import InputError
from fulmine_gateway.state import State, default_state


@dataclass(frozen=True)
class Link:
    device: Device
    host: str
    port: int
    state: State | None = None
    """The stack's folder, if this process can read what it stored."""

    def guest_address(self) -> str:
        """The broker's IPv4 address on the board's network. The node resolves no names."""
        try:
            address = socket.gethostbyname(self.host)
        except (OSError, UnicodeError):
            raise InputError(f"the broker's host {self.host!r} has no IPv4 address") from None
        return HOST_ADDRESS if ipaddress.ip_address(address).is_loopback else address


def local_link(device: Device, state: State) -> Link:
    endpoints = state.endpoints()
    return Link(device, endpoints.mqtt_host, endpoints.mqtt_port, state)


def enrolling_state(device: Device, options: Options) -> State:
    """The state folder of the stack that enrolled a device."""
    return State(device.state or options.state or default_state(), create=False)


def link_of(options: Options) -> Link | None:
    """The link that `--device` and `--broker` ask for."""
    if options.device is None:
        return None
    device = Device.load(options.device)
    if options.broker is None:
        return local_link(device, enrolling_state(device, options))
    host, _, port = options.broker.rpartition(":")
    if not (host and port.isdecimal() and 0 < int(port) < 2**16):
        raise InputError(f"--broker needs HOST:PORT, not {options.broker!r}")
    return Link(device, host, int(port))
