"""The cache's SQLite file: private to its user, shared by processes, and made anew if it is damaged."""

import os
import sqlite3
import zlib
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import TypeVar

import platformdirs

Value = TypeVar("Value")

FORMAT_VERSION = 1
PATIENCE = 30  # seconds to wait for another command's write

# Nothing is synced to disk, since every value has a checksum and can be made again.
_SCHEMA = """
PRAGMA auto_vacuum = FULL; PRAGMA synchronous = OFF; PRAGMA secure_delete = ON;
CREATE TABLE IF NOT EXISTS analyses (ink, settings, models, value, PRIMARY KEY (ink, settings));
CREATE TABLE IF NOT EXISTS pages (path, number, ink, PRIMARY KEY (path, number));
CREATE TABLE IF NOT EXISTS records (path, settings, models, stamp, value, PRIMARY KEY (path, settings));
"""
_OUT_OF_REACH = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_FULL, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_IOERR)


def cache_file() -> Path:
    folder = os.environ.get("INKWISE_CACHE") or platformdirs.user_cache_dir("inkwise", appauthor=False)
    return Path(folder).expanduser() / f"cache-{FORMAT_VERSION}.sqlite"


def clear_cache() -> None:
    """Removes all that was kept, by any release."""
    for file in cache_file().parent.glob("cache-[0-9]*.sqlite*"):
        file.unlink(missing_ok=True)


def transact(work: Callable[[sqlite3.Connection], Value]) -> Value | None:
    """Does `work` as one transaction. Gives None if there can be no cache, as on a full or read-only disk.

    Each call has its own connection, so that threads and forked workers share none.
    """
    file = cache_file()
    for _ in range(2):
        try:
            file.parent.mkdir(0o700, parents=True, exist_ok=True)
            with suppress(FileExistsError):
                file.touch(0o600, exist_ok=False)
            with closing(sqlite3.connect(file, PATIENCE)) as connection, connection:
                connection.executescript(_SCHEMA)
                return work(connection)
        except (sqlite3.DatabaseError, ValueError, TypeError) as error:  # damage may give values of any kind
            if getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) & 0xFF in _OUT_OF_REACH:
                return None
            with suppress(OSError):
                file.unlink()
        except OSError:
            return None
    return None


def sealed(value: bytes) -> bytes:
    return zlib.crc32(value).to_bytes(4) + value


def unsealed(stored: object) -> bytes | None:
    """What `sealed` was given, or None if it has been damaged since."""
    return (
        stored[4:] if isinstance(stored, bytes) and stored[:4] == zlib.crc32(stored[4:]).to_bytes(4) else None
    )
