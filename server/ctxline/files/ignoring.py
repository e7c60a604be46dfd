"""Patterns in the form of a .gitignore."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable

_WILDCARD = re.compile(r"\[.*\]|[*?\\\[]")


class IgnoreRules:
    """Loading pathspec and compiling a large file's patterns takes longer than a whole check.

    So a plain name is compared directly, and any other pattern is compiled only once a path
    holds its longest run of plain characters.
    """

    def __init__(self, lines: Iterable[str]) -> None:
        rules = [_Rule(line) for line in lines if line.strip(" /!") and not line.startswith("#")]
        self._rules = rules[::-1]

    def verdict(self, path: str, *, is_folder: bool) -> bool | None:
        """Whether the last pattern that matches this very path ignores it; None if none does."""
        for rule in self._rules:
            if rule.clue in path and rule.matches(path, is_folder):
                return rule.ignores
        return None

    def covers(self, path: str, *, is_folder: bool = False) -> bool:
        """Whether the path, relative and with forward slashes, or a folder above it is ignored."""
        parts = path.split("/")
        return bool(self._rules) and any(
            self.verdict("/".join(parts[:depth]), is_folder=is_folder or depth < len(parts))
            for depth in range(1, len(parts) + 1)
        )


class _Rule:
    def __init__(self, line: str) -> None:
        self.ignores = not line.startswith("!")
        line = line.removeprefix("!")
        line = line if line.endswith("\\ ") else line.rstrip(" ")
        self._needs_folder = line.endswith("/")
        self._pattern = line.removesuffix("/")
        self._is_anchored = "/" in self._pattern
        runs = _WILDCARD.split(self._pattern.lstrip("/"))
        self._is_plain = len(runs) == 1
        self.clue = max((run.strip("/") for run in runs), key=len)
        self._match: Callable[[str], object] | None = None

    def matches(self, path: str, is_folder: bool) -> bool:
        if self._needs_folder and not is_folder:
            return False
        subject = path if self._is_anchored else path.rpartition("/")[2]
        if self._is_plain:
            return subject == self.clue
        if self.clue not in subject:
            return False
        if self._match is None:
            self._match = _compile(self._pattern)
        return bool(self._match(subject))


def _compile(pattern: str) -> Callable[[str], object]:
    from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

    try:
        regex = GitIgnoreSpecPattern(pattern).regex
    except (ValueError, re.error):
        regex = None
    if regex is None:
        return lambda path: False
    # pathspec also matches all that lies below a match, and marks that with this group.
    return lambda path: (match := regex.search(path)) and not match.groupdict().get("ps_d")
