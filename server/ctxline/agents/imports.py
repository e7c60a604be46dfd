"""What the agents that follow `@path` imports have in common."""

from __future__ import annotations

from ctxline.model.limits import MAX_CONTEXT_SIZE

PUNCTUATION = ".,;:!?)]}\"'*_"
_MIN_CHARGE = 2048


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
