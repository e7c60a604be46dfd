"""Moves text to where it still loads, or to a document that is linked."""

from __future__ import annotations

import os
from collections.abc import Iterator
from itertools import count, islice

from ctxline.files.paths import child, is_within, relative
from ctxline.fixes import selection
from ctxline.fixes.links import parted, rebased, slug
from ctxline.fixes.proposal import Files, Proposal
from ctxline.fixes.text_file import TextFile
from ctxline.ide import phrases
from ctxline.ide.findings import Finding
from ctxline.ide.tally import line_keys
from ctxline.ide.workspace import Workspace
from ctxline.model.causes import OverLimit
from ctxline.model.context import Context
from ctxline.model.launch import Launch
from ctxline.model.limits import Meter
from ctxline.model.outline import section_at, sections_in
from ctxline.model.passage import DROPPED, KEPT
from ctxline.model.source import Source, Span

_MAX_TRIES = 4
_RULES_FOLDER = os.path.join(".claude", "rules")
# Any rule can stand in these. A soul or a user's profile is no place for it.
_GENERAL_FILES = ("RULES.md", "AGENTS.md", "CLAUDE.md", "MANIFESTO.md")
_POINTER = "For more, read [{title}]({link}).\n"
_POINTER_ROOM = "x" * 160 + "\n\n"


def to_nested_file(workspace: Workspace, finding: Finding) -> Iterator[Proposal]:
    """A section about one folder goes into that folder's file, off the way to the others."""
    if not (found := _overflow(workspace, finding)):
        return
    launch, context, meter = found
    choices = [
        (section, folder)
        for source in _charged(workspace, context, meter)
        for section, folder in selection.about_folders(workspace, source)
        if not is_within(launch.folder, folder)
        and meter.limit.unit.measure(section.subtree.text) >= -meter.headroom
    ]
    for section, folder in choices[:_MAX_TRIES]:
        target = child(folder, os.path.basename(section.span.source.path))
        if files := _move(workspace, section.subtree, target):
            yield Proposal(_action(workspace, section.subtree, target), files)


def to_scoped_rule(workspace: Workspace, finding: Finding) -> Iterator[Proposal]:
    """What a nested file loses on demand goes into a rule that the same reads bring."""
    if not (found := _overflow(workspace, finding)) or not found[0].touch:
        return
    folder = relative(os.path.dirname(finding.path), workspace.root)
    if span := selection.covering_loss(finding.problem.spans, found[2], ""):
        target = _new_file(workspace, child(workspace.root, _RULES_FOLDER), span)
        if files := _move(workspace, span, target, preface=f'---\npaths: "/{folder}/**"\n---\n\n'):
            yield Proposal(f"{_action(workspace, span, target)}, a rule for {folder}/", files)


def to_surviving_file(workspace: Workspace, finding: Finding) -> Iterator[Proposal]:
    """The lost text goes into a file that arrives whole: a higher tier, or one with room."""
    if not (found := _overflow(workspace, finding)):
        return
    launch, context, meter = found
    lost = finding.problem.spans
    is_whole = finding.problem.fate is DROPPED
    span = lost[0].source.whole if is_whole else selection.covering_loss(lost, meter, "")
    if span is None or not finding.path.endswith(".md"):
        return
    paths = [layer.path for layer in context.layers if layer.path and layer.fate is KEPT]
    paths += [child(home, "RULES.md")] if (home := launch.options.agent_home) else []
    targets = [path for name in _GENERAL_FILES for path in paths if os.path.basename(path) == name]
    for target in filter(workspace.contains, dict.fromkeys(targets)):
        if files := _move(workspace, span, target):
            yield Proposal(_action(workspace, span, target), files)


def to_linked_document(workspace: Workspace, finding: Finding) -> Iterator[Proposal]:
    if not (found := _overflow(workspace, finding)):
        return
    _, context, meter = found
    spans = [selection.covering_loss(finding.problem.spans, meter, _POINTER_ROOM)]
    for source in islice(_charged(workspace, context, meter), 2):
        spans.append(selection.freeing(source, meter, _POINTER_ROOM))
    for span in filter(None, spans):
        folder = os.path.dirname(span.source.real)
        target = _new_file(workspace, child(folder, "docs"), span)
        title = phrases.shortened(_title(span), 50).replace("[", "(").replace("]", ")")
        pointer = _POINTER.format(title=title, link=relative(target, folder))
        if span.source.path.endswith(".md") and (files := _move(workspace, span, target, pointer)):
            unsent = frozenset(line_keys(Source("", span.text)))
            condition = "the moved text is then read on request, not sent"
            action = _action(workspace, span, target)
            yield Proposal(action, files, condition=condition, unsent=unsent)


def _overflow(workspace: Workspace, finding: Finding) -> tuple[Launch, Context, Meter] | None:
    cause, launch = finding.problem.cause, finding.launch
    if launch and isinstance(cause, OverLimit) and workspace.contains(finding.path):
        return launch, workspace.context_for(launch), cause.meter
    return None


def _charged(workspace: Workspace, context: Context, meter: Meter) -> Iterator[Source]:
    """The workspace's files that use the limit, largest first."""
    for share in sorted(meter.shares, key=lambda each: -each.size):
        source = context.sources.get(share.path)
        if source and workspace.contains(source.real):
            yield source


def _move(
    workspace: Workspace, span: Span, path: str, pointer: str = "", preface: str = ""
) -> Files | None:
    origin = TextFile.open(workspace.reader(), span.source.path)
    target = TextFile.open(workspace.reader(), path)
    if not origin or not target or origin.path == target.path:
        return None
    start, end = origin.locate(span)
    old_folder, new_folder = os.path.dirname(origin.path), os.path.dirname(target.path)
    moved, rest = origin.text[start:end], origin.text[end:]
    pointer += "\n" if pointer and rest else ""
    staying = origin.text[:start] + pointer.replace("\n", origin.newline) + rest
    arriving = rebased(
        parted(moved, staying, os.path.basename(origin.path)), old_folder, new_folder
    )
    staying = parted(staying, moved, relative(target.path, old_folder))
    target.newline = target.newline if target.text else origin.newline
    return origin.with_text(staying) | target.appending(preface + arriving)


def _new_file(workspace: Workspace, folder: str, span: Span) -> str:
    stem = slug(_title(span))[:40].strip("-") or "more"
    names = (f"{stem}.md" if number == 1 else f"{stem}-{number}.md" for number in count(1))
    paths = (child(folder, name) for name in names)
    return next(path for path in paths if not workspace.reader().exists(path))


def _title(span: Span) -> str:
    section = section_at(span.source, span.start)
    title = section.title or "Instructions"
    return title if section.span.start == span.start else f"{title}, continued"


def _action(workspace: Workspace, span: Span, target: str) -> str:
    sections = [each for each in sections_in(span) if each.span.start >= span.start and each.level]
    what = phrases.lines_phrase([span.lines])
    if sections and sections[0].span.start == span.start:
        others = sum(each.span.start >= sections[0].subtree_end for each in sections)
        what = f'"{phrases.shortened(sections[0].title, 40)}"'
        what += f" and {phrases.counted(others, 'more section')}" if others else ""
    origin, destination = (relative(each, workspace.root) for each in (span.source.path, target))
    return f"Move {what} from {origin} to {destination}"
