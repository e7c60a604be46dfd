"""Finds a key in the text of a config file, since the parsers keep no positions."""

from __future__ import annotations

import re

from ctxline.model.source import Source


def line_of_key(source: Source, keys: tuple[str, ...]) -> int:
    """The line, from 1, of a nested key in TOML, JSON or YAML; else of its nearest parent."""
    offset = 0
    for key in keys:
        pattern = re.compile(rf"(?<![\w-]){re.escape(key)}[\"']?[ \t]*[=:.\]]")
        for match in pattern.finditer(source.text, offset):
            line = source.line(source.line_at(match.start()))
            if not source.text[line.start : line.start + 80].lstrip().startswith(("#", "//")):
                offset = match.start()
                break
    return source.line_at(offset) + 1
