"""Front matter's top-level fields, read as Claude Code reads them: YAML 1.2, then one repair."""

from __future__ import annotations

import re
from typing import Any

Fields = dict[str, Any]
"""A value is a string, a bool, a float, None, a list of values, or a dict (perhaps emptied)."""

_MAX_DEPTH = 100
_KEY = re.compile(r"([A-Za-z_][\w-]{0,99}):(?: +|$)")
_NUMBER = r"[-+]?(?:\.[0-9]+|[0-9]+(?:\.[0-9]*)?)(?:[eE][-+]?[0-9]+)?"
_WORDS = {"": None, "~": None} | {
    spelling: value
    for word, value in (("null", None), ("true", True), ("false", False))
    for spelling in (word, word.title(), word.upper())
}


class NotSimpleError(Exception):
    """Only a real parser can tell."""


def parse_fields(text: str) -> Fields | None:
    """None if `text` is not a YAML mapping, even after the repair."""
    if not text:
        return {}
    if not _is_surely_invalid(text):
        try:
            return _parsed(text)
        except ValueError:
            pass
    try:
        return _parsed(_repaired(text))
    except ValueError:
        return None


def _parsed(text: str) -> Fields | None:
    try:
        return simple_fields(text)
    except NotSimpleError:
        # In `paths: [!a.ts]` the agent reads a tag on nothing; libyaml wants a space after it.
        value = full_value(re.sub(r"(?m)^(paths: \[(?:[^\n!]*, )?![^\s,\]]*+)\]", r"\1 ]", text))
    return value if isinstance(value, dict) else {} if value is None else None


def _is_surely_invalid(text: str) -> bool:
    """The usual slips, such as `paths: **/*.ts`, `about: Use when: x` and `hint: [a] [b]`."""
    for line in text.split("\n"):
        value = line[key.end() :].partition("#")[0] if (key := _KEY.match(line)) else ""
        if value.startswith(("**", "*.")) or (value[:1].isalnum() and ": " in value):
            return True
        if value.startswith("[") and re.match(r"\[[^][\"']*\] *\S", value):
            return True
    return False


def simple_fields(text: str) -> Fields:
    """The everyday forms, without the 30 ms that loading PyYAML takes."""
    lines = text.replace("\r\n", "\n").split("\n")
    if lines[-1] or not all(map(str.isprintable, lines)):
        raise NotSimpleError
    return _mapping(lines, 0)


def _mapping(lines: list[str], depth: int) -> Fields:
    groups: list[tuple[str, str, list[str]]] = []
    for line in lines:
        if key := _KEY.match(line):
            groups.append((key[1], line[key.end() :].rstrip(" "), []))
        elif groups and line[:1] in " -":
            groups[-1][2].append(line)
        elif line:
            raise NotSimpleError
    return {key: _value(head, below, depth) for key, head, below in groups}


def _value(head: str, below: list[str], depth: int) -> Any:
    while below and not below[-1]:
        below.pop()
    if not below:
        return _one_line(head)
    indent = len(below[0]) - len(below[0].lstrip(" "))
    lines = [line[indent:] for line in below]
    if depth > 2 or any(line[:indent].strip(" ") for line in below):
        raise NotSimpleError
    if head in ("|", "|-") and indent and lines[0] and lines[-1]:
        return "\n".join(lines) + ("" if head[1:] else "\n")
    if not all(line.strip(" ") for line in lines):
        raise NotSimpleError
    if not head and all(line.startswith("- ") for line in lines):
        return [_scalar(line[2:].strip(" ")) for line in lines]
    if not head and indent and _KEY.match(lines[0]):
        _mapping(lines, depth + 1)
        return {}
    if not indent or any(line[0] == " " for line in lines):
        raise NotSimpleError
    if head in (">", ">-"):
        return " ".join(lines) + ("" if head[1:] else "\n")
    return _scalar(" ".join([head, *(line.rstrip(" ") for line in lines)]).lstrip(" "))


def _one_line(text: str) -> Any:
    if text.startswith("[") and text.endswith("]") and set("[]{}:").isdisjoint(text[1:-1]):
        return [_scalar(item.strip(" "), is_needed=True) for item in text[1:-1].split(",")]
    return _scalar(text)


def _scalar(text: str, *, is_needed: bool = False) -> Any:
    quote, inside = text[:1], text[1:-1]
    if len(text) > 1 and quote in "\"'" and text[-1] == quote:
        if quote not in inside and "\\" not in inside:
            return inside
        if quote == '"' and set('"\\').isdisjoint(inside.replace('\\"', "")):
            return inside.replace('\\"', '"')
    elif not (text or is_needed):
        return None
    elif quote not in "-:,[]{}#&*!|>'\"%@`" and not _has_syntax(f"{text} "):
        return _plain(text)
    raise NotSimpleError


def _has_syntax(text: str) -> bool:
    return ": " in text or " #" in text or text.startswith("? ")


def _plain(text: str) -> Any:
    """YAML 1.2 has no `yes`, `no` or dates, unlike PyYAML's own resolver."""
    if text[:1] in "0123456789+-." and len(text) < 100 and re.fullmatch(_NUMBER, text):
        return float(text)
    return _WORDS.get(text, text)


def full_value(text: str) -> Any:
    """Raises ValueError. Works from events, since libyaml's composer can overflow the stack."""
    import yaml

    anchors: dict[str, Any] = {}
    stack: list[list[Any]] = [[]]
    try:
        for event in yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)):
            if isinstance(event, yaml.CollectionEndEvent):
                items = stack.pop()
                if isinstance(event, yaml.MappingEndEvent):
                    pairs = zip(items[::2], items[1::2], strict=True) if len(stack) == 1 else ()
                    stack[-1][-1] = {key: value for key, value in pairs if isinstance(key, str)}
            elif isinstance(event, yaml.AliasEvent):
                stack[-1].append(anchors[event.anchor or ""])
            elif isinstance(event, yaml.ScalarEvent):
                stack[-1].append(_plain(event.value) if event.implicit[0] else event.value)
                anchors[event.anchor or ""] = stack[-1][-1]
            elif isinstance(event, yaml.CollectionStartEvent):
                if len(stack) > _MAX_DEPTH:
                    raise ValueError("nested too deeply")
                stack.append([])
                stack[-2].append(stack[-1])
                anchors[event.anchor or ""] = stack[-1]
    except (yaml.YAMLError, KeyError) as error:
        raise ValueError("not YAML") from error
    return stack[0][0] if stack[0] else None


def _repaired(text: str) -> str:
    """Leading tabs become spaces, and values with punctuation strings. [rules-paths-spellings]"""
    return "\n".join(map(_repaired_line, text.split("\n")))


def _repaired_line(line: str) -> str:
    field = re.fullmatch(r"([A-Za-z_-]+):\s++([^\r\u2028\u2029]+)\r?", line)
    # With CRLF, a comment or a list with more after it is left. [rules-paths-repair-with-crlf]
    if field is None or (line.endswith("\r") and _has_more_after(field[2])):
        rest = line.lstrip("\t")
        return "  " * (len(line) - len(rest)) + rest
    key, value = field.groups()
    is_quoted = value[0] in "\"'" and value[-1] == value[0]
    if is_quoted or not re.search(r"[][{}*&#!|>%@`]|: ", value) or _is_list(value):
        return line
    escaped = value.replace("\\", "\\\\").replace('"', '\\"')
    return f'{key}: "{escaped}"'


def _has_more_after(value: str) -> bool:
    return " #" in value or (value[0] == "[" and value[-1] != "]")


def _is_list(value: str) -> bool:
    try:
        line = f"key: {value}\n"
        return value[0] + value[-1] == "[]" and not _is_surely_invalid(line) and bool(_parsed(line))
    except ValueError:
        return False
