"""A store in which nothing outside some folders exists: what a fresh clone would see."""

from __future__ import annotations

from ctxline.files.paths import is_within, upwards
from ctxline.files.store import MISSING, Content, Entry, Store


class Confined:
    def __init__(self, base: Store, folders: list[str]) -> None:
        self._base = base
        self._folders = folders
        self._way_in = {up for folder in folders for up in upwards(folder)}

    def entry(self, path: str) -> Entry:
        is_seen = path in self._way_in or self._is_inside(path)
        return self._base.entry(path) if is_seen else Entry(MISSING)

    def content(self, path: str) -> Content:
        return self._base.content(path)

    def names(self, folder: str) -> tuple[str, ...] | None:
        return self._base.names(folder) if self._is_inside(folder) else ()

    def scan(self, folder: str) -> tuple[list[str], list[str]] | None:
        return self._base.scan(folder) if self._is_inside(folder) else ([], [])

    def _is_inside(self, path: str) -> bool:
        return any(is_within(path, folder) for folder in self._folders)
