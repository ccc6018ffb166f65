"""Renode and the .NET SDK from conda-forge, and our assembly built against them."""

import os
from pathlib import Path

from fulmine import paths
from fulmine_base import conda
from fulmine_base.cache import cache_path, cached, run_tool

VERSION = "1.16.1"


def prefix() -> Path:
    return conda.install("renode", [f"renode-cli=={VERSION}", "dotnet-sdk=10"])


def assemblies() -> Path:
    return prefix() / "libexec" / "renode-cli"


def root() -> Path:
    """Where Renode finds its stock platforms and Monitor commands."""
    return prefix() / "share" / "renode-cli"


def dotnet(sdk: Path) -> Path:
    return sdk / "lib" / "dotnet" / "dotnet"


def sdk_environment(sdk: Path) -> dict[str, str]:
    """What the .NET SDK in this prefix needs to build renode/ quietly and offline."""
    return {
        "DOTNET_ROOT": str(dotnet(sdk).parent),
        "DOTNET_CLI_HOME": str(cache_path("dotnet")),
        "DOTNET_CLI_TELEMETRY_OPTOUT": "1",
        "DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE": "1",
        "DOTNET_GENERATE_ASPNET_CERTIFICATE": "0",
        "DOTNET_NOLOGO": "1",
        "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1",
        "RENODE_DIR": str(assemblies()),
    }


def assembly(sdk: Path | None = None) -> Path:
    """Fulmine.dll: the peripherals, and the program that hosts Renode."""
    sdk = sdk or prefix()
    sources = paths.share("renode")
    project = sources / "Fulmine.csproj"

    def build(folder: Path) -> None:
        argv: list[str | Path] = [dotnet(sdk), "build", project, "--disable-build-servers"]
        argv += ["--configuration", "Release", "--artifacts-path", "work", "--output", os.curdir]
        run_tool("Building the Renode peripherals", argv, cwd=folder, env=sdk_environment(sdk))

    inputs: list[str | Path] = [VERSION, sdk.name, project, *sorted(sources.glob("*/*.cs"))]
    return cached("renode", inputs, build) / "Fulmine.dll"
