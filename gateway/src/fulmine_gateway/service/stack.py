"""Starting and stopping the broker, the gateway and its web server."""

import logging
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import asdict, dataclass, field
from functools import partial
from logging.handlers import RotatingFileHandler
from pathlib import Path

from fulmine_base.errors import FulmineError
from fulmine_gateway.features import retention
from fulmine_gateway.features.commands import dispatcher
from fulmine_gateway.features.faces import sightings
from fulmine_gateway.features.faces.people import People
from fulmine_gateway.features.updates import courier
from fulmine_gateway.features.webhook import Webhook
from fulmine_gateway.identity.pki import Authority
from fulmine_gateway.identity.registry import Registry
from fulmine_gateway.identity.state import LOG_BYTES, Endpoints, State
from fulmine_gateway.ingest.events import Rule
from fulmine_gateway.ingest.intake import Intake
from fulmine_gateway.ingest.link import Link
from fulmine_gateway.ingest.relay import Relay
from fulmine_gateway.service import ports
from fulmine_gateway.service.broker import Broker, Listeners, find_mosquitto, run_broker
from fulmine_gateway.service.workers import repeating
from fulmine_gateway.storage.archive import Archive
from fulmine_gateway.storage.database import Database, UnreachableError, is_another
from fulmine_gateway.web.app import create_app
from fulmine_gateway.web.context import Context
from fulmine_gateway.web.server import run_server

log = logging.getLogger(__name__)

_CONNECT_S = 60.0
_DATABASE_WAIT_S = 15.0


@dataclass(frozen=True)
class Options:
    """A port that is not given is the one of the last start if that is free, and else any."""

    listen: str = ports.LOOPBACK
    mqtt_port: int | None = None
    gateway_port: int | None = None
    http_port: int | None = None
    host_names: Sequence[str] = ()  # more names for the broker's certificate
    database: str | None = field(default=None, repr=False)
    new_database: bool = False  # the folder's own may be empty
    retention_s: float | None = None
    webhook: str | None = field(default=None, repr=False)  # by default the last; "off" for none
    rule: Rule = field(default_factory=Rule)


@dataclass(frozen=True)
class Gateway:
    http_url: str
    archive: Archive
    relay: Relay


@dataclass(frozen=True)
class Stack:
    endpoints: Endpoints
    archive: Archive
    relay: Relay
    broker: Broker


@contextmanager
def serve(state: State, options: Options | None = None) -> Iterator[Stack]:
    """A broker and a gateway, ready on entry, with `endpoints.json` written."""
    options = options or Options()
    host = ports.reachable(options.listen)
    with (
        serve_broker(state, options) as broker,
        serve_gateway(state, options, host, broker.listeners.gateway_port) as gateway,
    ):
        endpoints = Endpoints(host, broker.listeners.device_port, gateway.http_url, state.token())
        state.publish(endpoints)
        yield Stack(endpoints, gateway.archive, gateway.relay, broker)


@contextmanager
def serve_broker(state: State, options: Options) -> Iterator[Broker]:
    """The broker alone. A state folder has one."""
    program = find_mosquitto()
    with state.serving():
        last = state.remembered()
        with (
            ports.bind(options.listen, options.mqtt_port, last.get("mqtt_port")) as devices,
            ports.bind(options.listen, options.gateway_port, last.get("gateway_port")) as gateways,
        ):
            listeners = Listeners(
                options.listen, devices.getsockname()[1], gateways.getsockname()[1]
            )
        names = list(options.host_names or last.get("host_names", ()))
        with run_broker(state, listeners, program, names) as broker:
            state.remember(
                mqtt_port=listeners.device_port,
                gateway_port=listeners.gateway_port,
                host_names=names,
            )
            yield broker


@contextmanager
def serve_gateway(
    state: State, options: Options, broker_host: str, broker_port: int
) -> Iterator[Gateway]:
    """One gateway. Any number may share a broker, a state folder and a database."""
    last = state.remembered()
    url = options.database or last.get("database")
    with ExitStack() as stack:
        stack.enter_context(_logging_to(state.log_file("gateway.log")))
        database = stack.enter_context(closing(_await_database(state, url, options.new_database)))
        database.require_writable()
        registry = Registry(state)
        archive = Archive(registry, database)
        hook = last.get("webhook") if options.webhook is None else options.webhook
        if hook in ("", "off"):
            hook = None
        if hook:
            webhook = Webhook(database, hook, is_named=bool(options.webhook))
            stack.enter_context(closing(webhook))
            stack.enter_context(repeating("webhook", webhook.step, 0.25))
        if options.retention_s:
            expiry = retention.Retention(state, database, options.retention_s)
            stack.enter_context(repeating("retention", expiry.step, retention.INTERVAL_S))
        elif last.get("retention_s"):
            log.warning("the last start had --retention and this one has none: all data is kept")
        if last.get("rule", asdict(Rule())) != asdict(options.rule) == asdict(Rule()):
            log.warning("the last start set a seizure threshold or length, and this one sets none")
        state.remember(
            database=database.address,
            webhook=hook,
            retention_s=options.retention_s,
            rule=asdict(options.rule),
        )

        connect = partial(Link, Authority(state), broker_host, broker_port)
        intake = Intake(registry, database, options.rule)
        relay = stack.enter_context(closing(Relay(connect, registry, intake)))
        commands = dispatcher.Dispatcher(archive, relay.send)
        relay.on_heard = commands.answer
        stack.enter_context(repeating("relay", relay.step, 0))
        stack.enter_context(repeating("commands", commands.step, dispatcher.INTERVAL_S))
        sender = courier.Courier(archive, relay.send)
        stack.enter_context(repeating("updates", sender.step, courier.INTERVAL_S))
        view = partial(sightings.Sightings, archive, People(state))
        stack.enter_context(repeating("faces", lambda: view().catch_up(), sightings.INTERVAL_S))

        listener = ports.bind(options.listen, options.http_port, last.get("http_port"))
        stack.enter_context(listener)
        context = Context(state, archive, relay, state.token())
        stack.enter_context(run_server(create_app(context), listener, context.stopping))
        if not relay.connected.wait(_CONNECT_S):
            raise FulmineError(f"cannot join the broker at {broker_host}:{broker_port}")

        host, port = ports.reachable(options.listen), listener.getsockname()[1]
        state.remember(http_port=port)
        yield Gateway(f"http://{f'[{host}]' if ':' in host else host}:{port}", archive, relay)


def _await_database(state: State, url: str | None, may_be_new: bool) -> Database:
    """A database server that was started together with the gateway may need a moment."""
    deadline = time.monotonic() + _DATABASE_WAIT_S
    while True:
        try:
            return Database(state, url, may_be_new=may_be_new or is_another(state, url))
        except UnreachableError:
            if time.monotonic() > deadline:
                raise
            time.sleep(0.5)


@contextmanager
def _logging_to(path: Path) -> Iterator[None]:
    handler = RotatingFileHandler(path, maxBytes=LOG_BYTES, backupCount=1, encoding="utf-8")
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
    loggers = [logging.getLogger(name) for name in ("fulmine_gateway", "uvicorn.error")]
    loggers[0].setLevel(logging.INFO)
    for logger in loggers:
        logger.addHandler(handler)
    try:
        yield
    finally:
        for logger in loggers:
            logger.removeHandler(handler)
        handler.close()
