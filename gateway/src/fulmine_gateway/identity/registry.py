"""Enrolled devices and their keys: one file each in the state folder, never in the database."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from fulmine_base import files
from fulmine_base.errors import InputError
from fulmine_gateway.identity.pki import SERVER_NAME, Authority, Identity
from fulmine_gateway.identity.state import State
from fulmine_gateway.wire.frame import KeySet

NAME = re.compile(r"[a-z0-9][a-z0-9-]{0,31}")


class NotFoundError(InputError):
    """There is no such device, stream or frame."""


@dataclass(frozen=True)
class Credentials:
    """One generation of a device's secrets. A retired one still opens the frames it sealed."""

    keys: KeySet
    identity: Identity
    accepted: bool = True


@dataclass(frozen=True)
class Device:
    name: str
    generations: tuple[Credentials, ...]

    @cached_property
    def accepted(self) -> dict[int, KeySet]:
        """The key sets that new frames may use, by generation, newest first."""
        numbered = reversed(list(enumerate(self.generations)))
        return {number: entry.keys for number, entry in numbered if entry.accepted}

    @property
    def revoked(self) -> bool:
        return not self.accepted

    def retiring(self, *, keep: int) -> "Device":
        """This device with all but its newest `keep` generations retired."""
        cut = len(self.generations) - keep
        retired = (replace(entry, accepted=False) for entry in self.generations[:cut])
        return Device(self.name, (*retired, *self.generations[cut:]))


def check_name(name: str) -> None:
    if not NAME.fullmatch(name):
        raise InputError(
            f"{name!r} is not a device name: use 1 to 32 lower-case letters, digits and hyphens, "
            "and no hyphen first"
        )


class Registry:
    """Reads see at once what any process has changed."""

    def __init__(self, state: State) -> None:
        self.state = state
        self._cache: dict[str, tuple[tuple[int, int, int], Path, Device]] = {}

    @cached_property
    def _authority(self) -> Authority:
        return Authority(self.state)

    def names(self) -> list[str]:
        stems = (path.stem for path in self.state.devices.glob("*.json"))
        return sorted(stem for stem in stems if NAME.fullmatch(stem))

    def find(self, name: str) -> Device | None:
        cached = self._cache.get(name)
        if not cached and not NAME.fullmatch(name):
            return None
        path = cached[1] if cached else self._file(name)
        try:
            status = path.stat()
        except FileNotFoundError:
            return None
        version = status.st_ino, status.st_mtime_ns, status.st_size
        if not cached or cached[0] != version:
            cached = self._cache[name] = version, path, _load(name, path)
        return cached[2]

    def get(self, name: str) -> Device:
        device = self.find(name)
        if device is None:
            raise NotFoundError(f"no device named {name!r} is enrolled")
        return device

    def add(self, name: str, keys: KeySet | None = None) -> dict[str, Any]:
        """Enrol a new or revoked device. Gives the content of its device file."""
        check_name(name)
        with self.state.editing():
            device = self.find(name) or Device(name, ())
            if not device.revoked:
                raise InputError(
                    f"{name} is already enrolled; `device show {name} --out FILE` writes its file "
                    "again, and `device rotate` gives it new keys"
                )
            return self._extend(device, keys)

    def ensure(self, name: str) -> dict[str, Any]:
        """The device file of `name`, which is enrolled now if it never was."""
        check_name(name)
        with self.state.editing():
            if self.find(name) is None:
                return self._extend(Device(name, ()), None)
        return self.device_file(name)

    def rotate(self, name: str, keys: KeySet | None = None) -> dict[str, Any]:
        """Give a device new keys. The old ones stay accepted until `retire`."""
        with self.state.editing():
            device = self._active(name)
            if len(device.accepted) > 1:
                raise InputError(
                    f"{name} already has two accepted key sets; once it uses the newer one, "
                    f"run `device retire {name}`"
                )
            return self._extend(device, keys)

    def retire(self, name: str) -> None:
        """End a rotation: accept only the newest keys."""
        with self.state.editing():
            self._save(self._active(name).retiring(keep=1))

    def revoke(self, name: str) -> None:
        """Accept nothing more from a device. Its stored frames stay readable."""
        with self.state.editing():
            self._save(self.get(name).retiring(keep=0))

    def device_file(self, name: str) -> dict[str, Any]:
        newest = self._active(name).generations[-1]
        return {
            "version": files.JSON_VERSION,
            "device": name,
            **_secrets(newest),
            "ca": self._authority.pem,
            "server_name": SERVER_NAME,
            "state": str(self.state.path),
        }

    def _active(self, name: str) -> Device:
        device = self.get(name)
        if device.revoked:
            raise InputError(
                f"{name} is revoked; `device add {name} --out FILE` enrols it with new keys"
            )
        return device

    def _extend(self, device: Device, keys: KeySet | None) -> dict[str, Any]:
        keys = keys or KeySet.generate()
        if any(keys.mac == old.keys.mac or keys.xts == old.keys.xts for old in device.generations):
            raise InputError(f"{device.name} has had one of these keys before; both must be new")
        newest = Credentials(keys, self._authority.issue_device(device.name))
        self._save(Device(device.name, (*device.generations, newest)))
        return self.device_file(device.name)

    def _file(self, name: str) -> Path:
        return self.state.devices / f"{name}.json"

    def _save(self, device: Device) -> None:
        entries = [{**_secrets(entry), "accepted": entry.accepted} for entry in device.generations]
        files.write_json(self._file(device.name), {"generations": entries})


def read_keys(content: dict[str, Any], source: Path) -> KeySet:
    """The frame keys in a JSON object that came from `source`."""
    try:
        xts, mac = bytes.fromhex(content["xts_key"]), bytes.fromhex(content["mac_key"])
    except (KeyError, TypeError, ValueError):
        raise InputError(f"{source} must hold xts_key and mac_key, as hex digits") from None
    return KeySet(xts, mac)


def _secrets(entry: Credentials) -> dict[str, str]:
    return {
        "xts_key": entry.keys.xts.hex(),
        "mac_key": entry.keys.mac.hex(),
        "cert": entry.identity.cert,
        "key": entry.identity.key,
    }


def _load(name: str, path: Path) -> Device:
    try:
        generations = tuple(
            Credentials(
                read_keys(entry, path), Identity(entry["cert"], entry["key"]), entry["accepted"]
            )
            for entry in files.read_json(path)["generations"]
        )
    except (KeyError, TypeError) as error:
        raise InputError(f"{path} is damaged") from error
    return Device(name, generations)
