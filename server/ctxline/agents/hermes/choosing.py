"""Which of the files in a project Hermes takes, and which it passes over."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator

from ctxline.agents.hermes.reading import decode
from ctxline.agents.layers import is_obstructed
from ctxline.agents.near_misses import near_misses
from ctxline.files.paths import child, downwards, is_within, relative, upwards
from ctxline.files.repository import nearest_with
from ctxline.files.snapshot import Reader
from ctxline.model.causes import Hidden, Misnamed, Unreadable
from ctxline.model.source import Obstacle, Source

OWN_NAMES = (".hermes.md", "HERMES.md")
_SINGLE_NAMES = ("AGENTS.md", "agents.md", "CLAUDE.md", "claude.md")
_FOLDERS_ON_DEMAND = 5
_LONGEST_SIGNPOST = 600


class Chooser:
    """Notes in `passed_over` each file that is there, but not taken, and why."""

    def __init__(self, files: Reader, root: str) -> None:
        self._files = files
        self._root = root
        self.passed_over: list[tuple[Source, Hidden | Misnamed | Unreadable]] = []

    def first_usable(self, paths: Iterable[str], winner: Source | None = None) -> Source | None:
        """The first of `paths` that has text, unless there is a `winner` already."""
        for path in paths:
            is_file = self._files.is_file(path)
            if not (is_file or is_obstructed(self._files, path)):
                continue
            source = self._files.source(path, decode)
            if winner:
                if is_file and not _is_signpost(source, winner):
                    self.passed_over.append((source, Hidden(winner.path)))
            # Hermes reads a file of any size, so one that is too large for us still wins.
            elif source.obstacle and source.obstacle is not Obstacle.TOO_LARGE:
                self.passed_over.append((source, Unreadable(source.obstacle)))
            elif source.text and not source.text.isspace():
                winner = source
        return winner

    def project(self, folder: str) -> list[Source]:
        """One file, or else all Cursor rules."""
        own = self._own_file(folder)
        winner = self.first_usable((child(folder, name) for name in _SINGLE_NAMES), own)
        if not own:
            self._note_project_slips(folder)
        rules = os.path.join(folder, ".cursor", "rules")
        names = sorted(name for name in self._files.names(rules) or () if name.endswith(".mdc"))
        paths = [child(folder, ".cursorrules"), *(child(rules, name) for name in names)]
        if winner:
            self.first_usable(paths, winner)
            return [winner]
        return [source for path in paths if (source := self.first_usable([path]))]

    def on_demand(self, start: str, touch: str) -> Iterator[Source]:
        """Outermost first. Hermes itself has no fixed order."""
        nearest = upwards(os.path.dirname(self._files.real(touch)))[:_FOLDERS_ON_DEMAND]
        for folder in reversed(nearest):
            if folder != start and is_within(folder, start):
                paths = (child(folder, name) for name in (*_SINGLE_NAMES, ".cursorrules"))
                if source := self.first_usable(paths):
                    yield source

    def note_home_slips(self, home: str) -> None:
        self._note_slips(home, "SOUL.md")
        for name in ("MEMORY.md", "USER.md"):
            self._note_slips(child(home, "memories"), name)
            misplaced, expected = child(home, name), os.path.join(home, "memories", name)
            if self._files.is_file(misplaced) and not self._files.exists(expected):
                self.passed_over.append((self._files.source(misplaced, decode), Misnamed(expected)))

    def _own_file(self, start: str) -> Source | None:
        """The nearest one ends the search, even if it is of no use. [empty-files-fall-through]"""
        top = nearest_with(self._files, start, (".git",)) or start
        paths = [child(up, name) for up in reversed(downwards(top, start)) for name in OWN_NAMES]
        for index, path in enumerate(paths):
            usable = self.first_usable([path])
            if self._files.is_file(path):
                self.first_usable(paths[index + 1 :], self._files.source(path, decode))
                return usable
        return None

    def _note_project_slips(self, folder: str) -> None:
        for names in (OWN_NAMES, ("AGENTS.md",)):
            if not any(self._files.exists(child(folder, name)) for name in names):
                for name in names:
                    self._note_slips(folder, name)

    def _note_slips(self, folder: str, name: str) -> None:
        for path in near_misses(self._files, folder, name, self._root):
            if os.path.basename(path) not in _SINGLE_NAMES:
                cause = Misnamed(child(folder, name))
                self.passed_over.append((self._files.source(path, decode), cause))


def _is_signpost(source: Source, winner: Source) -> bool:
    """Whether a file is there only to send another agent to `winner`, by an import or a link."""
    if len(source.text) > _LONGEST_SIGNPOST:
        return False
    name = relative(winner.path, os.path.dirname(source.path))
    return any(start + name in source.text for start in ("@", "@./", "](", "](./"))
