"""A private PostgreSQL server on loopback."""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

import psutil
import psycopg

from support.cli import wait_for, wait_until_gone


def _programs():
    # Debian keeps them off the PATH.
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    return Path(found).resolve().parent


class Postgres:
    def __init__(self):
        # Not under pytest's folder, which only its owner may enter: the server refuses to be root.
        self._folder = Path(tempfile.mkdtemp(prefix="fulmine-postgres-"))
        self._as = {"cwd": self._folder, "stdout": subprocess.DEVNULL}
        if os.geteuid() == 0:
            self._as["user"] = "nobody"
            shutil.chown(self._folder, "nobody")
        password = secrets.token_hex(16)
        (self._folder / "password").write_text(password)
        (self._folder / "password").chmod(0o644)
        options = ["-U", "test", "-A", "password", "--pwfile=password", "-E", "UTF8", "--no-sync"]
        subprocess.run([_programs() / "initdb", *options, "data"], check=True, **self._as)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self._port = probe.getsockname()[1]
        self._server = f"postgresql://test:{password}@127.0.0.1:{self._port}"
        self.start()

    def start(self):
        options = ["-D", "data", "-h", "127.0.0.1", "-p", str(self._port), "-k", ""]
        # A killed process loses nothing that it wrote. With fsync, recovery would flush every
        # file of every test's database.
        options += ["-c", "fsync=off"]
        self._process = subprocess.Popen(
            [_programs() / "postgres", *options], stderr=subprocess.DEVNULL, **self._as
        )
        wait_for(self._answers)

    def kill(self):
        """End the server and all its helpers without a chance to save anything."""
        self._process.send_signal(signal.SIGSTOP)
        helpers = psutil.Process(self._process.pid).children()
        for helper in helpers:
            with suppress(psutil.NoSuchProcess):
                helper.kill()
        self._process.kill()
        self._process.wait()
        wait_until_gone(helpers)

    def close(self):
        self._process.send_signal(signal.SIGQUIT)
        self._process.wait()
        shutil.rmtree(self._folder)

    def new_database(self, *, as_schema=False):
        """A schema is the cheaper kind: a database is 300 files to copy, and to delete again."""
        name = f"test_{secrets.token_hex(4)}"
        with psycopg.connect(f"{self._server}/postgres", autocommit=True) as connection:
            if as_schema:
                connection.execute(f"CREATE SCHEMA {name}")
                return f"{self._server}/postgres?options=-csearch_path%3D{name}"
            connection.execute(f"CREATE DATABASE {name}")
            connection.execute("CHECKPOINT")  # so that a recovery does not make it again
        return f"{self._server}/{name}"

    def _answers(self):
        assert self._process.poll() is None, "PostgreSQL did not start"
        try:
            psycopg.connect(f"{self._server}/postgres").close()
        except psycopg.OperationalError:
            return False
        return True
