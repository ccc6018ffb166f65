"""A demo: broker, gateway and one node, started together."""

import itertools
import shlex
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from fulmine import demos
from fulmine.device import Device
from fulmine.launch import firmware as baremetal
from fulmine.launch.execute import End
from fulmine.launch.link import Link, enrolling_state, link_of, local_link
from fulmine.launch.options import Options
from fulmine.launch.report import Deliveries
from fulmine.launch.session import require_success, run_on_terminal
from fulmine.launch.stage import stage
from fulmine_base.errors import FulmineError, InputError
from fulmine_base.progress import say
from fulmine_gateway.client import stack
from fulmine_gateway.client.events import Rule
from fulmine_gateway.client.identity import Registry, State, StateBusyError, default_state

NODE = "node-1"


def run_demo(
    name: str, firmware: Path | None, options: Options, http_port: int | None, rule: Rule
) -> None:
    demo = demos.demo(name)
    if options.loop and options.full_speed:
        raise InputError("--once and --loop exclude each other")
    options = replace(options, loop=not options.full_speed)
    # A bad device file or broker is refused before anything is built.
    if options.broker:
        link_of(options)
    elif options.device:
        enrolling_state(Device.load(options.device), options)

    with (
        stage(options, firmware or baremetal.sample(name), demo) as staged,
        served(options, stack.Options(http_port=http_port, rule=rule)) as link,
    ):
        if link.state:
            print(f"Dashboard: {link.state.endpoints().login_url}", flush=True)
            say(f"State: {link.state.path}")
        say(f"Starting {link.device.name} on {options.emulator.value}. Ctrl-C stops everything.")
        outcome, report = run_on_terminal(staged, link, progress=_Progress())

    if outcome.end is End.INTERRUPTED and not options.full_speed:
        return
    require_success(outcome, options)
    if link.state and options.full_speed and outcome.end is End.EXITED:
        # A resumed node has stored part of its input in an earlier run.
        if not options.load_snapshot:
            _require_all_stored(report, demo.RESULTS, staged.feed.results)
        say(f"To see the data: fulmine serve --state {shlex.quote(str(link.state.path))}")


def _require_all_stored(report: Mapping[str, Any], results: str, expected: int | None) -> None:
    frames, found = report["frames"], len(report[results])
    if frames["stored"] < frames["sent"]:
        raise FulmineError(f"only {frames['stored']} of {frames['sent']} frames were stored")
    if expected is not None and found < expected:
        raise FulmineError(f"only {found} of the input's {expected} {results} were stored")


@contextmanager
def served(options: Options, settings: stack.Options | None = None) -> Iterator[Link]:
    """A running stack and the node's link to it. A named one that is running is joined."""
    settings = settings or stack.Options()
    if options.broker and (remote := link_of(options)):
        _refuse_a_rule(settings)
        yield remote
        return
    named = None
    if options.device:
        named = enrolling_state(Device.load(options.device), options)
    elif options.state:
        named = State(options.state)

    with ExitStack() as running:
        for state in [named] if named else _default_states():
            with suppress(StateBusyError):
                running.enter_context(stack.serve(state, settings))
                break
        else:
            _refuse_a_rule(settings)
        yield link_of(options) or local_link(_own_node(Registry(state)), state)


def _refuse_a_rule(settings: stack.Options) -> None:
    if settings.rule != Rule():
        raise InputError(
            "the node joins a gateway that is already running, which keeps its own "
            "--seizure-threshold and --seizure-length: give them to `fulmine serve`"
        )


def _own_node(registry: Registry) -> Device:
    """Revoked keys stay revoked, but the demo has a node all the same."""
    if (known := registry.find(NODE)) and known.revoked:
        say(f"{NODE} was revoked. The demo enrols it again, with new keys.")
        registry.add(NODE)
    return Device.from_json(registry.ensure(NODE))


def _default_states() -> Iterator[State]:
    """The default folder, then numbered ones beside it, for demos that run at the same time."""
    first = default_state().absolute()
    yield State(first)
    for number in itertools.count(2):
        yield State(first.with_name(f"{first.name}-{number}"))


class _Progress:
    """A line when frames first arrive, and then one now and again."""

    _LOOK_S = 0.5
    _LINE_S = 10.0

    def __init__(self) -> None:
        self._due = 0.0
        self._shown = 0

    def __call__(self, deliveries: Deliveries) -> None:
        now = time.monotonic()
        if now < self._due:
            return
        stored = deliveries.stored()
        self._due = now + self._LOOK_S
        # The first frame of a stream only gives the node's status.
        if stored > max(self._shown, 1):
            say(f"The gateway has stored {stored:,} frames.")
            self._shown, self._due = stored, now + self._LINE_S
