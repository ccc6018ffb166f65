"""Reading the file that `fulmine device add` writes: a node's name, keys and certificates."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from cryptography import x509
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec

from fulmine_base.errors import InputError
from fulmine_gateway.client.identity import NAME

_MAX_DEVICE_FILE = 1 << 20
_DER = serialization.Encoding.DER


@dataclass(frozen=True)
class Device:
    """An enrolled device, as `fulmine device add` describes it. Certificates and key are DER."""

    name: str
    xts_key: bytes = field(repr=False)
    mac_key: bytes = field(repr=False)
    tls_key: bytes = field(repr=False)
    certificate: bytes = field(repr=False)
    ca: bytes = field(repr=False)
    server_name: str = "localhost"
    state: Path | None = None
    """The state folder of the stack that enrolled it."""

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            with path.open("rb") as file:
                text = file.read(_MAX_DEVICE_FILE)
            return cls.from_json(json.loads(text))
        except OSError as error:
            raise InputError(f"cannot read {path}: {error.strerror}") from None
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
        except (ValueError, RecursionError) as error:
            raise InputError(f"{path} is not a device file in JSON: {error}") from None

    @classmethod
    def from_json(cls, document: Any) -> Self:
        if not isinstance(document, Mapping):
            raise InputError("a device is a JSON object")
        if document.get("version", 1) != 1:
            raise InputError(f"device files of version {document['version']!r} are not supported")
        name = _text(document, "device")
        if not NAME.fullmatch(name):
            raise InputError(f"{name[:40]!r} is not a device name")
        server_name = _text({"server_name": cls.server_name, **document}, "server_name")
        if not re.fullmatch(r"[\w.:-]{1,253}", server_name, re.ASCII):
            raise InputError(f"'server_name' is not a host's name: {server_name[:40]!r}")
        certificate = _certificate(document, "cert")
        key = _tls_key(document)
        if certificate.public_key() != key.public_key():
            raise InputError("'cert' is not the certificate of 'key'")
        return cls(
            name=name,
            xts_key=_frame_key(document, "xts_key"),
            mac_key=_frame_key(document, "mac_key"),
            tls_key=key.private_bytes(
                _DER, serialization.PrivateFormat.TraditionalOpenSSL, serialization.NoEncryption()
            ),
            certificate=certificate.public_bytes(_DER),
            ca=_certificate(document, "ca").public_bytes(_DER),
            server_name=server_name,
            state=Path(_text(document, "state")) if "state" in document else None,
        )


def _text(document: Mapping[str, Any], name: str) -> str:
    value = document.get(name)
    if not isinstance(value, str):
        raise InputError(f"{name!r} is missing, or is not a string")
    return value


def _frame_key(document: Mapping[str, Any], name: str) -> bytes:
    digits = _text(document, name)
    if not re.fullmatch(r"[0-9a-fA-F]{64}", digits):
        raise InputError(f"{name!r} is not 64 hex digits")
    return bytes.fromhex(digits)


def _certificate(document: Mapping[str, Any], name: str) -> x509.Certificate:
    pem = _text(document, name)
    try:
        return x509.load_pem_x509_certificate(pem.encode())
    except ValueError:
        raise InputError(f"{name!r} is not a certificate in PEM") from None


def _tls_key(document: Mapping[str, Any]) -> ec.EllipticCurvePrivateKey:
    pem = _text(document, "key")
    try:
        key = serialization.load_pem_private_key(pem.encode(), password=None)
    except (ValueError, TypeError, UnsupportedAlgorithm):
        raise InputError("'key' is not an unencrypted private key in PEM") from None
    if not isinstance(key, ec.EllipticCurvePrivateKey) or key.curve.name != "secp256r1":
        raise InputError("'key' is not a P-256 key, the only kind that a node's TLS takes")
    return key
