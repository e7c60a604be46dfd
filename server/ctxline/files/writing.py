"""The only place where ctxline changes a user's files for a fix."""

from __future__ import annotations

import errno
import os
import shutil
import stat
import tempfile
from collections.abc import Mapping
from contextlib import suppress


def write_all(files: Mapping[str, bytes], expected: Mapping[str, bytes | None]) -> None:
    """Replaces each file, by real path, if it still holds what is `expected` (None: is absent).

    All are checked and staged before any is replaced, so an OSError leaves nothing half-written.
    """
    staged: dict[str, str] = {}
    new_folders: list[str] = []
    try:
        for path, data in files.items():
            _check(path, expected[path])
            _make_folders(os.path.dirname(path), new_folders)
            staged[path] = _stage(path, data)
        for path in files:
            _check(path, expected[path])
        for path in files:
            os.replace(staged[path], path)
            del staged[path]
    except OSError:
        for temporary in staged.values():
            os.unlink(temporary)
        for folder in reversed(new_folders):
            with suppress(OSError):
                os.rmdir(folder)
        raise


def _check(path: str, expected: bytes | None) -> None:
    if expected is None:
        has_changed = os.path.lexists(path)
    else:
        status = os.lstat(path)
        # The mode is asked too, since the system lets root write anything.
        if not (status.st_mode & stat.S_IWUSR and os.access(path, os.W_OK)):
            raise OSError(errno.EACCES, "it is read-only", path)
        if status.st_nlink > 1:
            raise OSError(errno.EMLINK, "replacing it would break its hard links", path)
        with open(path, "rb") as file:
            has_changed = not stat.S_ISREG(status.st_mode) or file.read() != expected
    if has_changed:
        raise OSError(errno.EBUSY, "it changed after it was read", path)


def _make_folders(folder: str, made: list[str]) -> None:
    if not os.path.isdir(folder):
        _make_folders(os.path.dirname(folder), made)
        os.mkdir(folder)
        made.append(folder)


def _stage(path: str, data: bytes) -> str:
    try:
        descriptor, temporary = tempfile.mkstemp(prefix=".ctxline-", dir=os.path.dirname(path))
    except OSError as error:
        raise OSError(error.errno, error.strerror, path) from error
    try:
        with open(descriptor, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(descriptor)
        _copy_access(path, temporary)
    except OSError as error:
        os.unlink(temporary)
        raise OSError(error.errno, error.strerror, path) from error
    return temporary


def _copy_access(original: str, temporary: str) -> None:
    if not os.path.exists(original):
        mask = os.umask(0o077)
        os.umask(mask)
        os.chmod(temporary, 0o666 & ~mask)
        return
    if hasattr(os, "chown"):
        status = os.stat(original)
        with suppress(PermissionError):
            os.chown(temporary, status.st_uid, status.st_gid)
    shutil.copymode(original, temporary)
