"""The path patterns of rules, skills and denied reads."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from ctxline.files.ignoring import IgnoreRules
from ctxline.files.paths import is_within, relative

_MAX_EXPANSIONS = 1000
_MAX_LENGTH = 4096


def matches(patterns: tuple[str, ...], path: str, base: str) -> bool:
    """As a .gitignore in `base` would, in any letter case. [rules-paths-match-like-gitignore]"""
    return is_within(path, base) and _rules(patterns).covers(relative(path, base).lower())


def as_written(values: Iterable[str]) -> list[str]:
    """The patterns in the values of a `paths` key, braces and all."""
    parts = (part.strip() for value in values for part in _split_at_commas(value))
    return [part for part in parts if part]


def expanded(written: Iterable[str]) -> tuple[str, ...]:
    """What is matched. Empty if the patterns set no scope. [rules-paths-spellings]"""
    patterns = (each.removesuffix("/**") for part in written for each in _expand_braces(part))
    found = tuple(each for each in patterns if each)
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
    while pending:
        each = pending.pop()
        group = re.search(r"\{([^{}]+)\}", each)
        if group is None:
            done.append(each)
        elif len(pattern) > _MAX_LENGTH or len(done) + len(pending) > _MAX_EXPANSIONS:
            return [pattern]
        else:
            before, after = each[: group.start()], each[group.end() :]
            pending += [before + choice.strip() + after for choice in group[1].split(",")[::-1]]
    return list(dict.fromkeys(done))
