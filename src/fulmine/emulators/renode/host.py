"""The command that starts renode/host, the program that runs Renode as a library."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from fulmine import paths
from fulmine.emulators.renode import install

Option = tuple[str, object]

# Synchronous logging loses no line when the process ends.
_CONFIG = """\
[general]
use-synchronous-logging = True
"""


def command(scratch: Path, options: Iterable[Option]) -> tuple[list[str | Path], dict[str, Any]]:
    """The arguments, and the options for `Popen`. Renode writes only into `scratch`."""
    config = scratch / "renode.config"
    config.write_text(_CONFIG, encoding="utf-8")
    settings = [("renode", install.assemblies()), ("config", config), *options]
    argv: list[str | Path] = [install.dotnet(install.prefix()), "exec", install.assembly()]
    argv += [f"{name}={value}" for name, value in settings]
    environment = {
        **os.environ,
        "FULMINE_CORE": str(paths.core_library()),
        "TMPDIR": str(scratch),
        "XDG_CONFIG_HOME": str(scratch),
        "DOTNET_EnableDiagnostics": "0",
        # Mapping all generated code twice makes start-up markedly slower.
        "DOTNET_EnableWriteXorExecute": "0",
    }
    return argv, {"cwd": install.root(), "env": environment}
