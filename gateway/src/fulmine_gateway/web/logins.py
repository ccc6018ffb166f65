"""Logins: signed cookies that any gateway of a state folder honours, until they are ended.

Browsers send a cookie to every port of a host, but keep a page's storage to its own port. So the
dashboard keeps a key there, and its first request locks the login to that key. From then on, the
cookie alone opens no data.
"""

import hashlib
import hmac
import secrets
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

LOGIN_S = 14 * 24 * 3600


class Login(NamedTuple):
    expiry: int
    nonce: str
    lock: str = ""

    @staticmethod
    def new() -> "Login":
        return Login(int(time.time()) + LOGIN_S, secrets.token_hex(16))

    def locked_to(self, key: str) -> "Login":
        return self._replace(lock=hashlib.sha256(key.encode()).hexdigest())

    def opens_with(self, key: str) -> bool:
        return not self.lock or same(self.lock, self.locked_to(key).lock)


class Logins:
    def __init__(self, token: str, ended: Path) -> None:
        """`ended` is a folder. It has an empty file for each login that ended before its time."""
        self._token = token
        self._ended = ended

    def cookie_name(self, address: str) -> str:
        """Gateways on two ports of a host must not replace each other's cookie."""
        return f"fulmine-{self._sign(f'cookie name {address}')[:8]}"

    def write(self, login: Login) -> str:
        text = ".".join(map(str, login))
        return f"{text}.{self._sign(text)}"

    def read(self, cookie: str) -> Login | None:
        text, _, signature = cookie.rpartition(".")
        if text.count(".") != 2 or not same(signature, self._sign(text)):
            return None
        expiry, nonce, lock = text.split(".")
        login = Login(int(expiry), nonce, lock)
        return login if self.lasts(login) else None

    def lasts(self, login: Login) -> bool:
        return login.expiry > time.time() and not (self._ended / login.nonce).exists()

    def end(self, login: Login) -> None:
        self._ended.mkdir(0o700, exist_ok=True)
        for path in self._ended.iterdir():
            with suppress(FileNotFoundError):  # another gateway was quicker
                if path.stat().st_mtime < time.time() - LOGIN_S:
                    path.unlink()
        (self._ended / login.nonce).touch(0o600)

    def _sign(self, text: str) -> str:
        return hmac.new(self._token.encode(), text.encode(), "sha256").hexdigest()


def same(given: str, expected: str) -> bool:
    return hmac.compare_digest(given.encode(), expected.encode())
