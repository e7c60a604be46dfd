"""The files listed under `instructions`, and the entries that miss what they were meant for."""

from __future__ import annotations

import os
from collections.abc import Iterator
from itertools import islice

from ctxline.agents.opencode.config import NO_PROJECT, Config, Entry, is_set
from ctxline.agents.opencode.globs import glob_files, is_literal
from ctxline.files.paths import child, is_within, relative
from ctxline.files.snapshot import Reader
from ctxline.model.causes import BrokenImport, ImportFailure, InvalidConfig
from ctxline.model.context import Import
from ctxline.model.losses import Problem
from ctxline.model.source import Span

_MAX_LOCATED = 200


class Listed:
    def __init__(self, files: Reader, config: Config, workspace: str) -> None:
        self._files = files
        self._workspace = workspace
        self._folders = (config.global_folder,) if is_set(files, NO_PROJECT) else config.folders
        self._matches = {
            entry: self._match(entry.pattern)
            for entry in config.entries
            if not entry.pattern.startswith(("http://", "https://"))
        }

    @property
    def paths(self) -> list[str]:
        return [path for paths in self._matches.values() for path in paths]

    def imports(self) -> Iterator[Import]:
        for entry, paths in islice(self._matches.items(), _MAX_LOCATED):
            if paths and is_literal(entry.pattern):
                yield Import(_span_of(entry), paths[0])

    def misplaced(self) -> Iterator[tuple[str, str]]:
        """Each file that an entry names as seen from .opencode/, and where it would be found."""
        for entry in self._misses():
            folder = os.path.dirname(entry.config.path)
            for path in self._beside_config(entry):
                yield path, os.path.normpath(child(os.path.dirname(folder), relative(path, folder)))

    def problems(self) -> Iterator[Problem]:
        for entry in self._misses():
            pattern, path = entry.pattern, entry.config.path
            if os.path.isabs(pattern) and "*" in os.path.dirname(pattern):
                detail = (
                    "opencode finds no file for this entry of instructions:"
                    " in an absolute path, only the last part may have wildcards."
                )
                yield Problem(path, InvalidConfig(detail, _span_of(entry).lines[0]))
            elif is_within(path, self._workspace) and (failure := self._failure(entry)):
                yield Problem(path, BrokenImport(failure), (_span_of(entry),))

    def _match(self, pattern: str) -> list[str]:
        """[instructions-relative-to-every-level, instructions-absolute-globs]"""
        if os.path.isabs(pattern):
            folder, name = os.path.split(pattern)
            return glob_files(self._files, os.path.normpath(folder), name, dot=False)
        folders = self._folders
        if "**" in pattern and folders[-1] == os.path.dirname(folders[-1]):
            # Outside a repository opencode would search the whole disk. We do not.
            is_open = not is_literal(pattern.removeprefix("./").partition("/")[0])
            folders = tuple(
                each for each in folders if not is_open or is_within(each, self._workspace)
            )
        return [
            path for each in folders for path in glob_files(self._files, each, pattern, dot=True)
        ]

    def _misses(self) -> Iterator[Entry]:
        return islice((entry for entry, paths in self._matches.items() if not paths), _MAX_LOCATED)

    def _beside_config(self, entry: Entry) -> list[str]:
        folder = os.path.dirname(entry.config.path)
        is_dotted = os.path.basename(folder) == ".opencode" and is_within(folder, self._workspace)
        if not is_dotted or os.path.isabs(entry.pattern):
            return []
        return glob_files(self._files, folder, entry.pattern, dot=True)

    def _failure(self, entry: Entry) -> ImportFailure | None:
        """A glob, a personal file, or a bare name that a subfolder may have, can match nothing."""
        pattern = entry.written
        if not is_literal(pattern) or pattern.startswith(("/", "~/", "../")) or not pattern:
            return None
        if any(self._files.is_folder(child(folder, pattern)) for folder in self._folders):
            return ImportFailure.FOLDER
        is_expected = "/" in pattern and ".local." not in pattern
        return ImportFailure.MISSING if is_expected and not self._beside_config(entry) else None


def _span_of(entry: Entry) -> Span:
    """The entry within its quotes; the start of the file if it is written with escapes."""
    text = entry.config.text
    start = text.find(f'"{entry.written}"', max(text.find('"instructions"'), 0)) + 1
    return Span(entry.config, start, start + len(entry.written) if start else 0)
