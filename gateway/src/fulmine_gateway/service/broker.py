"""A real Mosquitto, configured from the state folder and kept running."""

import logging
import os
import pwd
import resource
import shutil
import signal
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from fulmine_base import conda, files
from fulmine_base.errors import FulmineError
from fulmine_base.supervise import supervised
from fulmine_gateway.identity.pki import GATEWAY_USER, Authority
from fulmine_gateway.identity.registry import Registry
from fulmine_gateway.identity.state import LOG_BYTES, State
from fulmine_gateway.service import ports
from fulmine_gateway.service.workers import repeating
from fulmine_gateway.wire.frame import MAX_FRAME

log = logging.getLogger(__name__)

_START_S = 60.0
_CHECK_S = 0.5
_MQTT_HEADER = 256
_OPEN_FILES = 65_536
_MAX_QUEUED_BYTES = 1 << 30

# Paths are relative to the broker's folder: this format cannot quote a space.
_CONFIG = """\
# Written at every start; edits are lost.
user {user}
log_dest stderr
log_timestamp_format %Y-%m-%dT%H:%M:%S
allow_anonymous false
acl_file acl
retain_available false
set_tcp_nodelay true
max_packet_size {max_packet}
max_inflight_messages 1000
# Not 0 for "unlimited": Debian's 2.0.11 then drops a client at its first denied message.
max_queued_messages 1000000
max_queued_bytes {max_queued}
persistent_client_expiration 1h

# Devices. A client's id is its certificate's name, so none can evict another.
listener {device_port} {listen}
cafile ../keys/ca.crt
crlfile revoked.crl
certfile broker.crt
keyfile broker.key
require_certificate true
use_identity_as_username true
use_username_as_clientid true

# Gateways. They share one certificate and choose ids that no device can have.
listener {gateway_port} {listen}
cafile ../keys/gateway.crt
certfile broker.crt
keyfile broker.key
require_certificate true
use_identity_as_username true
"""

_RULES = f"""\
pattern write fulmine/%u/up
pattern read fulmine/%u/down

user {GATEWAY_USER}
topic read fulmine/+/up
topic write fulmine/+/down
"""


@dataclass(frozen=True)
class Listeners:
    address: str
    device_port: int
    gateway_port: int


def find_mosquitto() -> Path:
    """Our own copy: Ubuntu's AppArmor lets the system's read no configuration but its own."""
    chosen = os.environ.get("FULMINE_MOSQUITTO")
    if not chosen:
        return conda.install("mosquitto", ["mosquitto>=2.0,<3"]) / "sbin" / "mosquitto"
    found = shutil.which(chosen)
    if found is None:
        raise FulmineError(f"FULMINE_MOSQUITTO names {chosen}, which is no program")
    return Path(found).absolute()


def allow_many_connections() -> None:
    """Raise this process's limit on open files, which the broker inherits. It is often 1,024."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, _OPEN_FILES)
    if soft != resource.RLIM_INFINITY and soft < wanted:
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


@contextmanager
def run_broker(
    state: State, listeners: Listeners, program: Path, host_names: Sequence[str] = ()
) -> Iterator["Broker"]:
    """Run Mosquitto, restart it if it dies, and tell it of revocations."""
    allow_many_connections()
    broker = Broker(state, listeners, program)
    broker.configure(host_names)
    try:
        broker.start()
        with repeating("broker", broker.supervise, _CHECK_S):
            yield broker
    finally:
        broker.stop()


class Broker:
    def __init__(self, state: State, listeners: Listeners, program: Path) -> None:
        self._state = state
        self.listeners = listeners
        self._program = program
        self._authority = Authority(state)
        self._registry = Registry(state)
        self._log_file = state.log_file("mosquitto.log")
        self._barred: tuple[list[str], set[int]] | None = None
        self._devices_seen_ns = 0
        self._running = ExitStack()
        self.process: subprocess.Popen[bytes] | None = None

    def configure(self, host_names: Sequence[str]) -> None:
        folder, listeners = self._state.broker, self.listeners
        identity = self._authority.issue_broker([ports.reachable(listeners.address), *host_names])
        identity.save(folder / "broker.crt", folder / "broker.key")
        config = _CONFIG.format(
            # Only root's Mosquitto obeys this. By default it would switch to an account that
            # cannot read the keys.
            user=pwd.getpwuid(0).pw_name,
            max_packet=MAX_FRAME + _MQTT_HEADER,
            max_queued=_MAX_QUEUED_BYTES,
            listen=ports.address_of(listeners.address),
            device_port=listeners.device_port,
            gateway_port=listeners.gateway_port,
        )
        files.write_text(folder / "mosquitto.conf", config)
        self._write_rules()

    def start(self) -> None:
        with self._log_file.open("ab") as output:
            self.process = self._running.enter_context(
                supervised(
                    [self._program, "-c", "mosquitto.conf"],
                    cwd=self._state.broker,
                    stdout=output,
                    stderr=output,
                )
            )
        host = ports.reachable(self.listeners.address)
        deadline = time.monotonic() + _START_S
        while not ports.is_open(host, self.listeners.gateway_port):
            if self.process.poll() is not None or time.monotonic() > deadline:
                raise FulmineError(f"Mosquitto did not start; see {self._log_file}")
            time.sleep(0.02)

    def stop(self) -> None:
        # The broker keeps nothing worth saving: nodes resend what no gateway has acknowledged.
        if self.process:
            self.process.kill()
        self._running.close()
        self.process = None

    def supervise(self) -> None:
        if self._log_file.exists() and self._log_file.stat().st_size > LOG_BYTES:
            # Mosquitto appends to the file that it was given, so that one has to stay.
            shutil.copy(self._log_file, f"{self._log_file}.1")
            os.truncate(self._log_file, 0)
        if self.process is None or self.process.poll() is not None:
            log.warning("Mosquitto has stopped; starting it again")
            self.stop()
            self.start()
        elif self._write_rules():
            self.process.send_signal(signal.SIGHUP)

    def _write_rules(self) -> bool:
        """Bring the access rules and the revocation list up to date. Says if they changed."""
        # A change in the same clock tick as the last look would not move the folder's time, so
        # a recent time is never trusted.
        changed_ns = self._state.devices.stat().st_mtime_ns
        if changed_ns == self._devices_seen_ns:
            return False
        is_settled = time.time_ns() - changed_ns > 1e9
        barred = self._find_barred()
        is_new = barred != self._barred
        if is_new:
            names, serials = barred
            # The list stops new connections, and the rules silence those that are already open.
            denials = "".join(f"\nuser {name}\ntopic deny #\n" for name in names)
            folder = self._state.broker
            files.write_text(folder / "acl", _RULES + denials)
            files.write_text(folder / "revoked.crl", self._authority.revocation_list(serials))
        self._barred, self._devices_seen_ns = barred, changed_ns if is_settled else 0
        return is_new

    def _find_barred(self) -> tuple[list[str], set[int]]:
        """The revoked devices, and the serial numbers of all retired certificates."""
        names: list[str] = []
        serials: set[int] = set()
        for name in self._registry.names():
            try:
                device = self._registry.get(name)
                retired = [old.identity.serial for old in device.generations if not old.accepted]
            except ValueError as error:
                log.error("%s is barred: %s", name, error)
                names.append(name)
                continue
            if device.revoked:
                names.append(name)
            serials.update(retired)
        return names, serials
