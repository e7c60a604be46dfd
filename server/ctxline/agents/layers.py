"""The layers and problems that every profile makes in the same way."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from itertools import islice

from ctxline.files.paths import relative
from ctxline.files.snapshot import Reader
from ctxline.files.store import DENIED, LOOP, SPECIAL
from ctxline.model.causes import AssumedTrust, Cause, Garbled, Hidden, Unreadable
from ctxline.model.context import Context, Layer
from ctxline.model.limits import Setting
from ctxline.model.losses import Problem, merge, subtract
from ctxline.model.passage import KEPT, LOST, REMOVED, UNREAD, Passage
from ctxline.model.source import Obstacle, Source, Span
from ctxline.model.units import Unit


def label_for(path: str, files: Reader, root: str) -> str:
    """A short name for a file: from the workspace root, or from the user's home."""
    label = relative(path, root)
    if label.startswith("../") and not (from_home := relative(path, files.home)).startswith("../"):
        return f"~/{from_home}"
    return label


def measured(label: str, path: str | None, body: Passage, unit: Unit) -> Layer:
    """A layer whose size is that of its text, lost text included."""
    cost = unit.measure(body.text)
    unsent = "".join([each.text for each in body.segments if each.fate not in (KEPT, REMOVED)])
    return Layer(label, path, body, cost + unit.measure(unsent), cost)


def unread(label: str, source: Source, cause: Cause, unit: Unit) -> Layer:
    """A file of which the agent sends nothing."""
    body = Passage.of(source).lose(UNREAD, cause)
    return Layer(label, source.path, body, unit.measure(source.text), 0)


def unreadable(label: str, source: Source, unit: Unit) -> Layer:
    """A file that has an obstacle."""
    return unread(label, source, Unreadable(source.obstacle or Obstacle.READ_FAILED), unit)


def hidden(label: str, source: Source, cause: Hidden, unit: Unit) -> Layer:
    """A file that another hides. If it only points at that other, nothing is lost."""
    pointer = source.text.strip("\ufeff \t\r\n") if len(source.text) < 4096 else ""
    target = os.path.normpath(os.path.join(os.path.dirname(source.path), pointer[1:]))
    if pointer.startswith("@") and target == cause.by:
        return Layer(label, source.path, Passage.of(source).lose(REMOVED), 0, 0)
    return unread(label, source, cause, unit)


def is_obstructed(files: Reader, path: str) -> bool:
    """Whether something has this name, but is no file: a FIFO, a device, a link to nothing."""
    node = files.look(path)
    if node.kind in (DENIED, LOOP):
        return node.is_link
    return node.kind is SPECIAL or (node.is_link and not files.exists(path))


def garbling_in(layers: Iterable[Layer]) -> list[Problem]:
    """A problem for each file that is sent, or waits to be, but does not read as written."""
    sources = {
        each.span.source: None
        for layer in layers
        for each in layer.body.segments
        if each.span and each.span.source.garbling and each.fate not in LOST
    }
    return [source.memo(_garbling) for source in sources]


def _garbling(source: Source) -> Problem:
    if source.garbling is Obstacle.UTF16:
        return Problem(source.path, Garbled(Obstacle.UTF16), (source.line(0),))
    runs = islice(re.finditer("\ufffd+", source.text), 1000)
    spans = tuple(Span(source, *run.span()) for run in runs)
    return Problem(source.path, Garbled(Obstacle.INVALID_UTF8), spans)


def resting_on_trust(trusted: Context, untrusted: Context, setting: Setting) -> Iterator[Problem]:
    """A problem for each file with text that arrives in `trusted` only."""
    for path, source in trusted.sources.items():
        extra = subtract(_kept(trusted, source), _kept(untrusted, source))
        if spans := tuple(span for span in extra if not span.is_blank):
            yield Problem(path, AssumedTrust(setting), spans)


def _kept(context: Context, source: Source) -> list[Span]:
    spans = (each.span for each in context.segments() if each.fate is KEPT)
    return merge(span for span in spans if span and span.source is source)
