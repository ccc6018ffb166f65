"""Renode and the .NET SDK from conda-forge, and our assembly built against them."""

import os
from dataclasses import dataclass
from pathlib import Path

from fulmine import paths
from fulmine.tools import conda
from fulmine.tools.cache import cached, run_tool

VERSION = "1.16.1"


@dataclass(frozen=True)
class Renode:
    """An installed Renode."""

    prefix: Path

    @property
    def dotnet(self) -> Path:
        return self.prefix / "lib" / "dotnet" / "dotnet"

    @property
    def assemblies(self) -> Path:
        return self.prefix / "libexec" / "renode-cli"

    @property
    def root(self) -> Path:
        """Where Renode finds its stock platforms and Monitor commands."""
        return self.prefix / "share" / "renode-cli"

    @property
    def environment(self) -> dict[str, str]:
        """What the .NET SDK needs to build renode/ quietly and offline."""
        return {
            "DOTNET_ROOT": str(self.dotnet.parent),
            "DOTNET_CLI_HOME": str(paths.cache("dotnet")),
            "DOTNET_CLI_TELEMETRY_OPTOUT": "1",
            "DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE": "1",
            "DOTNET_GENERATE_ASPNET_CERTIFICATE": "0",
            "DOTNET_NOLOGO": "1",
            "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1",
            "RENODE_DIR": str(self.assemblies),
        }


def renode() -> Renode:
    return Renode(conda.install("renode", [f"renode-cli=={VERSION}", "dotnet-sdk=10"]))


def assembly() -> Path:
    """Fulmine.dll: the peripherals, and the program that hosts Renode."""
    installed = renode()
    sources = paths.share("renode")

    def build(folder: Path) -> None:
        run_tool(
            "Building the Renode peripherals",
            [
                *(installed.dotnet, "build", sources / "Fulmine.csproj"),
                *("--configuration", "Release", "--disable-build-servers"),
                *("--artifacts-path", "work", "--output", os.curdir),
            ],
            cwd=folder,
            env=installed.environment,
        )

    code = sorted([*sources.glob("*/*.cs"), sources / "Fulmine.csproj"])
    return cached("renode", [VERSION, *code], build) / "Fulmine.dll"
