"""Keywords for a user's own tests. They take the same path as `fulmine run`."""

import json
import re
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack
from datetime import timedelta
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar

from robot.api import Failure, logger
from robot.api.deco import keyword, library

from fulmine.launch import fault
from fulmine.launch.report import Deliveries
from fulmine.measure.cost.power import Loads, Power
from fulmine.measure.cost.run import Run
from fulmine.robot.node import Node
from fulmine.tools.scratch import scratch_folder
from fulmine_gateway.client import stack
from fulmine_gateway.client.frames import Kind
from fulmine_gateway.client.identity import Endpoints, Registry, State

T = TypeVar("T")

_DEVICE = "node-1"
_POLL_S = 0.05
_SHOWN_CHARACTERS = 1000
_SHOWN_NAMES = 20


class _Inbox:
    """One kind of payload, in order. It reads the archive only when it has to."""

    def __init__(self, deliveries: Deliveries, kind: Kind) -> None:
        self._deliveries = deliveries
        self._kind = kind
        self._payloads: list[bytes] = []
        self._taken = 0
        self._stored = 0

    def take(self) -> bytes | None:
        if self._taken == len(self._payloads):
            stored = self._deliveries.stored()
            if stored != self._stored:
                self._stored, self._payloads = stored, list(self._deliveries.payloads(self._kind))
        if self._taken == len(self._payloads):
            return None
        self._taken += 1
        return self._payloads[self._taken - 1]


@library(scope="SUITE", listener="SELF")
class Fulmine:
    """Runs firmware on the Fulmine board, with a broker and a gateway if it needs them.

    Every port and folder is a suite's own, so suites can run in parallel. A node ends with its
    test, and a stack with its suite. ``timeout`` is the wall time that each wait may take.
    """

    def __init__(self, timeout: timedelta = timedelta(minutes=5)) -> None:
        self._timeout = timeout
        self._cleanup = ExitStack()
        self._stack: stack.Stack | None = None
        self._device_file = Path()
        self._node: Node | None = None
        self._deliveries: Deliveries | None = None
        self._inboxes: dict[Kind, _Inbox] = {}

    @keyword
    def start_stack(self) -> Endpoints:
        """Starts a broker and a gateway, which later nodes join as ``node-1``.

        Returns ``mqtt_host``, ``mqtt_port``, ``http_url`` and ``token`` as attributes.
        """
        self.stop_stack()
        folder = self._cleanup.enter_context(scratch_folder())
        state = State(folder / "state")
        self._stack = self._cleanup.enter_context(stack.serve(state))
        self._device_file = folder / "device.json"
        self._device_file.write_text(json.dumps(Registry(state).ensure(_DEVICE)))
        return self._stack.endpoints

    @keyword
    def stop_stack(self) -> None:
        """Stops the broker and the gateway, and deletes what they stored."""
        self._stack = self._deliveries = None
        self._cleanup.close()

    @keyword
    def start_node(self, firmware: str, full_speed: bool = True, **options: Any) -> None:
        """Boots an ELF file, a bare-metal app's folder or a sample, in place of the last node.

        ``options`` are those of ``fulmine run``: ``input=x.csv``, ``emulator=qemu``, ``loop=True``.
        A list repeats its option.
        """
        self._discard_node()
        if self._stack:
            options.setdefault("device", self._device_file)
            self._deliveries = Deliveries(self._stack.archive, _DEVICE)
            self._inboxes = {}
        # Twister writes a path as Renode's Monitor does.
        image = firmware.removeprefix("@")
        self._node = Node([*_flags({"full_speed": full_speed, **options}), "--", image])

    @keyword
    def stop_node(self) -> None:
        """Ends the run, if the firmware has not. Its report stays available."""
        node = self._started_node()
        if not node.ended:
            node.interrupt()
        self._wait("the node to stop", lambda: node.ended or None)

    @keyword
    def wait_for_line(
        self, text: str, regex: bool = False, timeout: timedelta | None = None
    ) -> str:
        """Returns the console's next line that contains ``text``. Earlier lines are passed over."""
        pattern = re.compile(text if regex else re.escape(text))
        node = self._started_node()

        def find() -> str | None:
            return next(filter(pattern.search, iter(node.next_line, None)), None)

        return self._wait(f"a line with '{text}'", find, timeout)

    @keyword
    def write_line(self, text: str = "") -> None:
        """Types a line into the console."""
        try:
            self._started_node().type(f"{text}\n")
        except BrokenPipeError:
            raise self._failure("The node ended before the line was typed.") from None

    @keyword
    def set_pin(self, pin: int, level: int) -> None:
        """Drives a GPIO pin to 0 or 1, once any changes from the option ``pin`` have been made."""
        self._started_node().set_pin(pin, level)

    @keyword
    def wait_for_exit(self, code: int = 0, timeout: timedelta | None = None) -> None:
        """Waits until the firmware exits, and fails unless it does so with ``code``."""
        node = self._started_node()

        def exit_code() -> int | None:
            return node.report.get("exit_code") if node.ended else None

        if (actual := self._wait("the firmware to exit", exit_code, timeout)) != code:
            raise self._failure(f"The firmware exited with {actual}, not {code}.")

    @keyword
    def wait_for_payload(self, kind: Kind = Kind.OPAQUE, timeout: timedelta | None = None) -> bytes:
        """Returns this node's next payload of a kind, as the gateway verified and decrypted it."""
        deliveries = self._deliveries
        if deliveries is None:
            raise Failure("Use 'Start Stack' before 'Start Node'.")
        inbox = self._inboxes.setdefault(kind, _Inbox(deliveries, kind))
        return self._wait(f"the next {kind.name.lower()} payload", inbox.take, timeout)

    @keyword
    def get_report(self) -> dict[str, Any]:
        """Stops the node, and returns what ``--report`` writes."""
        self.stop_node()
        if report := self._started_node().report:
            return report
        raise self._failure("There is no report, as the board never ran. Did the test wait for it?")

    @keyword
    def region_should_cost_at_most(
        self, name: str, *, cycles: float | None = None, energy_uj: float | None = None
    ) -> None:
        """Stops the node, and holds the mean cost of one call of a region against a budget."""
        _hold("Region", name, self.get_report().get("regions", {}), cycles, energy_uj)

    @keyword
    def function_should_cost_at_most(
        self, name: str, *, cycles: float | None = None, energy_uj: float | None = None
    ) -> None:
        """Stops the node, and holds one mean call of a function, with all it calls, to a budget."""
        _hold("Function", name, _inclusive(self.get_report().get("stacks", [])), cycles, energy_uj)

    @keyword
    def thread_should_cost_at_most(
        self, name: str, *, cycles: float | None = None, energy_uj: float | None = None
    ) -> None:
        """Stops the node, and holds a thread's or an interrupt's whole cost to a budget."""
        threads = {row["name"]: row for row in self.get_report().get("threads", [])}
        _hold("Thread", name, threads, cycles, energy_uj)

    @keyword
    def mean_power_should_be_at_most(
        self, milliwatts: float, *, steady_from: float | None = None
    ) -> None:
        """Stops the node, and holds the board's mean power in the steady state to a budget."""
        power = Power.of(Run.model_validate(self.get_report()), Loads(), steady_from)
        logger.info(f"Mean power: {power.steady_mw:g} mW from {power.span}")
        if power.steady_mw > milliwatts:
            raise Failure(
                f"The mean power is over budget: {power.steady_mw:g} > {milliwatts:g} mW."
            )

    def end_test(self, *_: object) -> None:
        self._discard_node()

    def close(self) -> None:
        self._discard_node()
        self.stop_stack()

    def _started_node(self) -> Node:
        if self._node is None:
            raise Failure("Use 'Start Node' first.")
        return self._node

    def _discard_node(self) -> None:
        if self._node:
            self._node.close()
            self._node = None

    def _wait(self, what: str, find: Callable[[], T | None], timeout: timedelta | None = None) -> T:
        node = self._started_node()
        seconds = (timeout or self._timeout).total_seconds()
        deadline = time.monotonic() + seconds
        while (found := find()) is None:
            if node.ended:
                raise self._failure(f"The node ended while waiting for {what}.")
            if time.monotonic() > deadline:
                raise self._failure(f"Waited {seconds:g} s for {what}.")
            node.pump(_POLL_S)
        return found

    def _failure(self, reason: str) -> Failure:
        node = self._started_node()
        logger.info(f"Console:\n{node.console}\nLauncher:\n{node.messages}")
        console, messages = (t.strip()[-_SHOWN_CHARACTERS:] for t in (node.console, node.messages))
        if node.ended and (report := node.report).get("fault"):
            return Failure("\n".join(filter(None, [reason, fault.describe(report), console])))
        return Failure("\n".join(filter(None, [reason, console, messages])))


def _hold(
    kind: str, name: str, rows: Mapping[str, Any], cycles: float | None, energy_uj: float | None
) -> None:
    if cycles is None and energy_uj is None:
        raise Failure("Give a budget: cycles=, energy_uj= or both.")
    if name not in rows:
        names = get_close_matches(name, rows, _SHOWN_NAMES, cutoff=0)
        raise Failure(f"{kind} '{name}' never ran. These did: {', '.join(names)}.")
    for unit, budget in {"cycles": cycles, "energy_uj": energy_uj}.items():
        cost = rows[name][unit] / max(rows[name].get("calls", 1), 1)
        logger.info(f"{kind} '{name}': {unit} = {cost:g}")
        if budget is not None and cost > budget:
            raise Failure(f"{kind} '{name}' is over budget: {unit} = {cost:g} > {budget:g}.")


def _inclusive(stacks: list[dict[str, Any]]) -> dict[str, Counter[str]]:
    """Each function's cost with that of its callees, counted once however it recurses."""
    functions: defaultdict[str, Counter[str]] = defaultdict(Counter)
    callers: list[frozenset[str]] = []
    for row in stacks:
        is_thread = row["parent"] is None
        callers.append(frozenset() if is_thread else callers[row["parent"]] | {row["name"]})
        for name in callers[-1]:
            calls = row["calls"] if name == row["name"] else 0
            functions[name].update(cycles=row["cycles"], energy_uj=row["energy_uj"], calls=calls)
    return functions


def _flags(options: dict[str, Any]) -> Iterator[str]:
    for name, given in options.items():
        flag = f"--{name.replace('_', '-')}"
        for value in map(str, given if isinstance(given, list) else [given]):
            if value.lower() == "true":
                yield flag
            elif value.lower() != "false":
                yield f"{flag}={value}"
