"""Record must behave as the NamedTuple that type checkers take it for."""

from __future__ import annotations

import copy
from itertools import combinations
from typing import NamedTuple

import pytest

from ctxline.model.record import Record
from tests.support.trees import PROJECT


class Ours(Record):
    a: int
    b: int
    c: int = 30
    d: int = 40


class Theirs(NamedTuple):
    a: int
    b: int
    c: int = 30
    d: int = 40


def outcome(kind, values, names):
    try:
        record = kind(*values, **dict.fromkeys(names, 9))
    except TypeError:
        return None
    shown = repr(record._replace(b=7)).removeprefix(kind.__name__)
    return record, hash(record), record.d, record._asdict(), copy.copy(record), shown


def test_every_call_gives_the_same():
    for count in range(6):
        for names in (each for size in range(4) for each in combinations("abcdz", size)):
            assert outcome(Ours, range(count), names) == outcome(Theirs, range(count), names)


def test_it_is_frozen():
    for name in ("a", "z"):
        with pytest.raises(AttributeError):
            setattr(Ours(1, 2), name, 3)


def test_each_module_with_records_keeps_its_annotations_as_text():
    """From Python 3.14 on, only then does a class body have them."""
    texts = [path.read_text() for path in (PROJECT / "server").rglob("*.py")]
    users = [text for text in texts if "(Record):" in text]
    assert users
    assert all("from __future__ import annotations" in text for text in users)
