"""A run's report: the core's ledger, joined with what the gateway stored."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any

from rich import box
from rich.table import Column, Table
from rich.text import Text

from fulmine import demos
from fulmine.launch.execute import Outcome
from fulmine.launch.link import Link
from fulmine.launch.stage import Staged
from fulmine_base.progress import say, terminal

if TYPE_CHECKING:
    from fulmine_gateway.client.archive import Archive, Stream

CAUSES = {
    "work": "work",
    "pipeline": "pipeline",
    "fetch": "fetch",
    "l2": "L2",
    "banks": "banks",
    "waiting": "waiting",
}
"""The keys of an account's `cycles_by`, and their titles."""

_DEAREST = 10
# A program without threads or interrupts has `main` and `idle`.
_WITHOUT_THREADS = 2


class Deliveries:
    """What the gateway has stored from a device since this object was made."""

    def __init__(self, archive: "Archive", device: str) -> None:
        self._archive = archive
        self._device = device
        self._earlier = {stream.stream for stream in archive.streams(device)}
        self._rejected = archive.counters(device).rejected

    def _streams(self) -> list["Stream"]:
        return [s for s in self._archive.streams(self._device) if s.stream not in self._earlier]

    def stored(self) -> int:
        return sum(stream.stored for stream in self._streams())

    def frames(self, sent: int | None) -> dict[str, int]:
        """If the firmware did not say what it sent, the sequence numbers do."""
        streams = self._streams()
        stored = sum(stream.stored for stream in streams)
        missing = sum(stream.missing for stream in streams)
        return {
            "sent": max(sent or 0, stored + missing),
            "stored": stored,
            "rejected": self._archive.counters(self._device).rejected - self._rejected,
        }

    def events(self) -> list[dict[str, float]]:
        """The seizures that raised an alert."""
        from fulmine_gateway.client.archive import events

        return [e.as_event() for stream in self._streams() for e in events(self._archive, stream)]

    def payloads(self, kind: int) -> Iterator[bytes]:
        for stream in self._streams():
            for frame in self._archive.payloads(self._device, stream.stream, kind):
                yield frame.payload


@contextmanager
def deliveries_of(link: Link | None) -> Iterator[Deliveries | None]:
    if link is None or link.state is None:
        yield None
        return
    from fulmine_gateway.client.archive import Archive

    with Archive.open(link.state) as archive:
        yield Deliveries(archive, link.device.name)


def compose(staged: Staged, outcome: Outcome, deliveries: Deliveries | None) -> dict[str, Any]:
    report = {
        **outcome.ledger,
        "version": 1,
        "emulator": staged.options.emulator.value,
        "exit_code": outcome.exit_code,
        "wall_s": round(outcome.wall_s, 3),
        "startup_s": round(outcome.startup_s, 3),
    }
    if deliveries:
        report["frames"] = deliveries.frames(outcome.sent)
        # A looping node may have run for days, and Ctrl-C should not have to wait for all of it.
        wanted = staged.options.report or not staged.options.loop
        for demo in map(demos.demo, demos.NAMES if wanted else ()):
            results = []
            for payload in deliveries.payloads(demo.FRAME_KIND):
                # The gateway stores and counts a frame whose payload is unusable.
                with suppress(ValueError):
                    results += demo.results(payload, staged.feed)
            if results or demo is staged.demo:
                report[demo.RESULTS] = results
        if "windows" in report:
            report["events"] = deliveries.events()
    return report


def show(report: Mapping[str, Any]) -> None:
    """The report in brief, on the terminal."""
    if "frames" in report:
        say("Frames: {sent} sent, {stored} stored, {rejected} rejected.".format(**report["frames"]))
    if "outbox" in report:
        waiting, lost = report["outbox"]["waiting"], report["outbox"]["lost"]
        say(f"Outbox: {waiting:,} waiting for the node's next run, {lost:,} lost in this one.")
    for demo in map(demos.demo, demos.NAMES):
        if demo.RESULTS in report:
            say(demo.summary(report[demo.RESULTS]))
    if "events" in report:
        say(f"Alerts: {len(report['events'])}.")
    if report.get("regions"):
        terminal.print(_region_table(report))
        terminal.print(_cause_table(report))
    if report.get("functions"):
        terminal.print(_dearest_table(report, "functions", "function"))
    if len(report.get("threads", ())) > _WITHOUT_THREADS:
        terminal.print(_dearest_table(report, "threads", "thread"))
    for sentence in report.get("extrapolations", ()):
        say(f"Note: {sentence}")


def _region_table(report: Mapping[str, Any]) -> Table:
    total_uj = report["energy_uj"]
    footers = {
        "calls": "",
        "cycles": f"{report['cycles']:,}",
        "µJ": f"{total_uj:,.2f}",
        "µJ a call": "",
        "energy": "",
    }
    numbers = (Column(title, footer, justify="right") for title, footer in footers.items())
    table = Table(Column("region", "total"), *numbers, box=box.SIMPLE, show_footer=True)
    for name, region in report["regions"].items():
        calls, energy = region["calls"], region["energy_uj"]
        table.add_row(
            Text(name),
            f"{calls:,}",
            f"{region['cycles']:,}",
            f"{energy:,.2f}",
            f"{energy / calls:,.2f}" if calls else "",
            f"{energy / total_uj:.1%}" if total_uj else "",
        )
    return table


def _cause_table(report: Mapping[str, Any]) -> Table:
    """It leaves out `idle`, whose cycles are all waiting."""
    shares = (Column(title, justify="right") for title in CAUSES.values())
    table = Table("hart 0's cycles in", *shares, box=box.SIMPLE_HEAD)
    for name, region in report["regions"].items():
        if name != "idle" and region["cycles"]:
            by_cause = region["cycles_by"]
            table.add_row(Text(name), *(share(by_cause[key], region["cycles"]) for key in CAUSES))
    return table


def _dearest_table(report: Mapping[str, Any], key: str, title: str) -> Table:
    rows, total_uj = report[key], report["energy_uj"]
    counts = [count for count in ("calls", "cycles") if count in rows[0]]
    numbers = (Column(name, justify="right", no_wrap=True) for name in (*counts, "µJ", "energy"))
    table = Table(Column(title, overflow="fold"), *numbers, box=box.SIMPLE_HEAD)
    if rest := rows[_DEAREST:]:
        sums = {field: sum(row[field] for row in rest) for field in (*counts, "energy_uj")}
        rows = [*rows[:_DEAREST], {"name": f"{len(rest):,} more", **sums}]
    for row in rows:
        table.add_row(
            Text(row["name"]),
            *(f"{row[count]:,}" for count in counts),
            f"{row['energy_uj']:,.2f}",
            share(row["energy_uj"], total_uj),
        )
    return table


def share(part: float, whole: float) -> str:
    """Nothing for none, so that the causes that matter stand out."""
    return f"{part / whole:.1%}" if part and whole else ""
