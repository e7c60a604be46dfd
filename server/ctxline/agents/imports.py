"""What the agents that follow `@path` imports have in common."""

from __future__ import annotations

import re
from bisect import bisect_right

from ctxline.model.limits import MAX_CONTEXT_SIZE
from ctxline.model.source import Source, Span

PUNCTUATION = ".,;:!?)]}\"'*_"
_MIN_CHARGE = 4096


def looks_meant(path: str) -> bool:
    """Whether `@path` is an import and not a handle or a package, even if it names no file."""
    return path.startswith(("./", "../", "~/")) or path.rstrip(PUNCTUATION).lower().endswith(".md")


class Allowance:
    """Stops an import bomb. Each step costs something, since a bomb can be made of tiny files."""

    def __init__(self) -> None:
        self._left = MAX_CONTEXT_SIZE

    @property
    def is_spent(self) -> bool:
        return self._left < 0

    def spend(self, size: int = 0) -> bool:
        """False if `size` no longer fits."""
        self._left -= max(size, _MIN_CHARGE)
        return self._left >= 0


def is_in_code(mention: Span) -> bool:
    """Whether Markdown has this in a code span or block."""
    # The bounds alternate between a start and an end.
    return bisect_right(mention.source.memo(_code_bounds), mention.start) % 2 == 1


def _code_bounds(source: Source) -> list[int]:
    if not re.search(r"`|~~~|    |\t", source.text):
        return []
    import pyromark

    data = source.text.encode()
    bounds: list[int] = []
    byte_offset = offset = 0
    for event, place in pyromark.events_with_range(source.text):
        match event:
            case {"Code": _} | {"Start": {"CodeBlock": _}}:
                for bound in place["start"], place["end"]:
                    offset += len(data[byte_offset:bound].decode())
                    byte_offset = bound
                    bounds.append(offset)
    return bounds
