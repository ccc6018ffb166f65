"""`serve` and `health`."""

import gc
import logging
import re
import signal
import sys
import time
from contextlib import suppress
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Any

import typer

from fulmine_base.errors import FulmineError, InputError
from fulmine_gateway.commands import DEFAULT_STATE, DatabaseOption, StateOption
from fulmine_gateway.identity.state import Endpoints, State
from fulmine_gateway.ingest.events import Rule
from fulmine_gateway.service import ports

if TYPE_CHECKING:
    from fulmine_gateway.service.stack import Options

_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800}


class Role(StrEnum):
    ALL = "all"
    BROKER = "broker"
    GATEWAY = "gateway"


def _option(name: str, text: str, metavar: str | None = None, **limits: Any) -> Any:
    variable = "FULMINE_" + name.upper().replace("-", "_")
    return typer.Option(f"--{name}", help=text, metavar=metavar, envvar=variable, **limits)


def _port(name: str, text: str) -> Any:
    return _option(name, text, "PORT", min=0, max=65535)


RoleOption = Annotated[Role, _option("role", "Run one half alone, as in a container.")]
HttpPortOption = Annotated[int | None, _port("http-port", "For the dashboard and the API.")]
ThresholdOption = Annotated[
    float, _option("seizure-threshold", "Mark EEG whose score is above this.", "SCORE")
]
LengthOption = Annotated[
    float, _option("seizure-length", "Alert once this much EEG is marked.", "SECONDS")
]


def serve(
    state: StateOption = DEFAULT_STATE,
    listen: Annotated[str, _option("listen", "The address to listen on.", "IP")] = ports.LOOPBACK,
    mqtt_port: Annotated[int | None, _port("mqtt-port", "The broker's port for nodes.")] = None,
    http_port: HttpPortOption = None,
    database: DatabaseOption = None,
    retention: Annotated[
        str | None, _option("retention", "Delete data this old, such as 12h or 30d.", "AGE")
    ] = None,
    webhook: Annotated[
        str | None,
        _option("webhook", "Post alerts here, also after a restart; `off` ends that.", "URL"),
    ] = None,
    seizure_threshold: ThresholdOption = Rule.threshold,
    seizure_length: LengthOption = Rule.min_length_s,
    new_database: Annotated[
        bool, typer.Option("--new-database", help="Start afresh if the folder's database is lost.")
    ] = False,
    host_name: Annotated[
        list[str] | None, _option("host-name", "One more name in the broker's certificate.", "NAME")
    ] = None,
    public_url: Annotated[
        str | None, _option("public-url", "The base of the printed login link.", "URL")
    ] = None,
    role: RoleOption = Role.ALL,
    broker_host: Annotated[
        str, _option("broker-host", "Where a gateway alone finds its broker.", "HOST")
    ] = ports.LOOPBACK,
    gateway_port: Annotated[
        int | None, _port("gateway-port", "The broker's port for gateways.")
    ] = None,
) -> None:
    """Run the broker and the gateway, with its dashboard, until stopped."""
    from fulmine_gateway.service.stack import Options

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    console = logging.StreamHandler(sys.stderr)
    console.setLevel(logging.WARNING)
    logging.getLogger().addHandler(console)
    options = Options(
        listen=str(ports.address_of(listen)),
        mqtt_port=mqtt_port,
        gateway_port=gateway_port,
        http_port=http_port,
        host_names=host_name or (),
        retention_s=parse_age(retention) if retention else None,
        database=database,
        new_database=new_database,
        webhook=webhook,
        rule=Rule(seizure_threshold, seizure_length),
    )
    with suppress(KeyboardInterrupt):
        _run(State(state), options, role, broker_host, public_url)


def _run(
    state: State, options: "Options", role: Role, broker_host: str, public_url: str | None
) -> None:
    from fulmine_gateway.service import stack

    def announce(http_url: str) -> None:
        link = Endpoints("", 0, (public_url or http_url).rstrip("/"), state.token()).login_url
        print(f"Dashboard: {link}", flush=True)

    if role == Role.ALL:
        with stack.serve(state, options) as running:
            print(f"Broker:    {options.listen}:{running.endpoints.mqtt_port}")
            announce(running.endpoints.http_url)
            _wait()
    elif role == Role.BROKER:
        with stack.serve_broker(state, options) as broker:
            print(f"Broker:    {options.listen}:{broker.listeners.device_port}", flush=True)
            _wait()
    else:
        port = options.gateway_port or state.remembered().get("gateway_port")
        if port is None:
            raise InputError("a gateway alone needs --gateway-port, or its broker's --state")
        with stack.serve_gateway(state, options, broker_host, port) as gateway:
            announce(gateway.http_url)
            _wait()


def _wait() -> None:
    # A batch holds thousands of objects at once, and by default would set off the cycle collector
    # again and again, over all that the libraries have loaded.
    gc.freeze()
    gc.set_threshold(50_000)
    # Not `signal.pause`: a signal that another thread receives would not end it.
    while True:
        time.sleep(0.5)


def health(
    state: StateOption = DEFAULT_STATE,
    role: RoleOption = Role.ALL,
    http_port: HttpPortOption = None,
) -> None:
    """Exit with 0 if what `serve` started on this machine is working."""
    folder = State(state, create=False)
    last = folder.remembered()
    if role != Role.GATEWAY and not (
        folder.is_served() and ports.is_open(ports.LOOPBACK, last.get("mqtt_port", 0))
    ):
        raise FulmineError("the broker does not answer")
    if role != Role.BROKER:
        import httpx

        url = f"http://{ports.LOOPBACK}:{http_port or last.get('http_port', 0)}/healthz"
        try:
            httpx.get(url, trust_env=False).raise_for_status()
        except httpx.HTTPError as error:
            raise FulmineError("the gateway is not healthy") from error


def parse_age(text: str) -> float:
    match = re.fullmatch(r"(\d+(?:\.\d+)?) ?([smhdw])", text.strip().lower())
    if not match or not float(match[1]):
        raise InputError(
            f"--retention needs a number above 0 and s, m, h, d or w, such as 30d, not {text!r}"
        )
    return float(match[1]) * _SECONDS[match[2]]
