"""Absolute paths as plain strings, which are much quicker to load and to use than pathlib's."""

from __future__ import annotations

import os
from functools import lru_cache


def child(folder: str, name: str) -> str:
    """A quicker `os.path.join`, for a name that is known to be relative."""
    return folder + name if folder[-1] == os.sep else folder + os.sep + name


@lru_cache(maxsize=8192)
def upwards(folder: str) -> tuple[str, ...]:
    """`folder`, then each of its parents."""
    folders = [folder]
    while (parent := os.path.dirname(folder)) != folder:
        folders.append(parent)
        folder = parent
    return tuple(folders)


def downwards(top: str, bottom: str) -> tuple[str, ...]:
    """Each folder from `top` down to `bottom`; none if `bottom` is not within `top`."""
    folders = upwards(bottom)
    return folders[folders.index(top) :: -1] if top in folders else ()


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(child(folder, ""))


def relative(path: str, folder: str) -> str:
    """`path` as seen from `folder`, with forward slashes."""
    prefix = child(folder, "")
    if path.startswith(prefix):
        path = path[len(prefix) :] or "."
    elif os.path.splitdrive(path)[0] == os.path.splitdrive(folder)[0]:
        path = os.path.relpath(path, folder)
    return path.replace(os.sep, "/")
