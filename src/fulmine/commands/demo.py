"""`fulmine demo`: broker, gateway and a node in one command."""

from pathlib import Path
from typing import Annotated

import typer

from fulmine import demos
from fulmine.launch.options import Options, with_options
from fulmine_gateway.client.events import LengthOption, Rule, ThresholdOption


@with_options
def demo(
    options: Options,
    name: Annotated[str, typer.Argument(help=f"One of: {', '.join(demos.NAMES)}.")] = "eeg",
    firmware: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="An image to run in place of the bare-metal sample."),
    ] = None,
    http_port: Annotated[
        int | None, typer.Option(min=1, max=65535, metavar="PORT", help="The dashboard's port.")
    ] = None,
    seizure_threshold: ThresholdOption = Rule.threshold,
    seizure_length: LengthOption = Rule.min_length_s,
) -> None:
    """Run broker, gateway and the node node-1, in real time and looping, or --once."""
    from fulmine.launch.demo import run_demo
    from fulmine.launch.session import stop_on_signals

    stop_on_signals()
    run_demo(name, firmware, options, http_port, Rule(seizure_threshold, seizure_length))
