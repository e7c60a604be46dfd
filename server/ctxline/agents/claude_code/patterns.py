"""The path patterns of rules, skills and denied reads."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from ctxline.files.ignoring import IgnoreRules
from ctxline.files.paths import is_within, relative

_MAX_EXPANSIONS = 1000
_MAX_EXPANDED = 100
_MAX_LENGTH = 1024


def matches(patterns: tuple[str, ...], path: str, base: str) -> bool:
    """As a .gitignore in `base` would, in any letter case. [rules-paths-match-like-gitignore]"""
    return is_within(path, base) and _rules(patterns).covers(relative(path, base).lower())


def as_written(values: Iterable[str]) -> list[str]:
    """The patterns in the values of a `paths` key, braces and all."""
    parts = (part.strip() for value in values for part in _split_at_commas(value))
    return [part for part in parts if part]


def expanded(written: Iterable[str]) -> tuple[str, ...]:
    """What is matched. Empty if the patterns set no scope. [rules-paths-spellings]"""
    patterns: list[str] = []
    for index, part in enumerate(written):
        patterns += _expand_braces(part) if index < _MAX_EXPANDED else [part]
    found = tuple(filter(None, (each.removesuffix("/**") for each in patterns)))
    return () if all(each == "**" for each in found) else found


@lru_cache(maxsize=1024)
def _rules(patterns: tuple[str, ...]) -> IgnoreRules:
    return IgnoreRules(pattern.lower() for pattern in patterns)


def _split_at_commas(text: str) -> Iterator[str]:
    depth = start = 0
    for mark in re.finditer("[{},]", text):
        if mark[0] != ",":
            depth += 1 if mark[0] == "{" else -1
        elif depth == 0:
            yield text[start : mark.start()]
            start = mark.end()
    yield text[start:]


def _expand_braces(pattern: str) -> list[str]:
    """Innermost first. A pattern that would expand beyond reason stays as it is."""
    done: list[str] = []
    pending = [pattern]
    for _ in range(2 * _MAX_EXPANSIONS if len(pattern) <= _MAX_LENGTH else 0):
        each = pending.pop()
        group = re.search(r"\{([^{}]+)\}", each)
        if group is None:
            done.append(each)
        else:
            before, after = each[: group.start()], each[group.end() :]
            pending += [before + choice.strip() + after for choice in group[1].split(",")[::-1]]
        if not pending:
            return list(dict.fromkeys(done))
    return [pattern]
