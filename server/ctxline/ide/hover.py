"""The hover for a line: who gets it, what it costs, and what survives the budget."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from itertools import islice

from ctxline.files.paths import relative
from ctxline.ide import phrases
from ctxline.ide.answers import Answer, Verdict, answers_for
from ctxline.ide.workspace import Workspace
from ctxline.model.causes import OverLimit
from ctxline.model.context import Context
from ctxline.model.launch import Launch
from ctxline.model.limits import Meter
from ctxline.model.losses import Problem
from ctxline.model.outline import section_at, sections_in
from ctxline.model.passage import CUT, REMOVED
from ctxline.model.source import Span

_MAX_LAYERS = 12
_MAX_SECTIONS = 12
_BAR_CELLS = 20
_GAP = "\u2002"
"""VS Code puts no space between a table's columns."""
_MARKS = {
    Verdict.SENT: "✓",
    Verdict.COPIED: "✓",
    Verdict.ON_DEMAND: "◔",
    Verdict.PARTLY_LOST: "✗",
    Verdict.LOST: "✗",
}
_SPECIAL = re.compile(r"[\\`*_\[\]<>|~&!#$()]")
# Even plain text becomes a link if it looks like an address. An unseen word joiner breaks that.
_AUTOLINK = re.compile(r"(?<=:)(?=//)|(?<=www)(?=\.)|(?<=\w)(?=@)", re.IGNORECASE)


def hover_text(
    workspace: Workspace, path: str, line: int, uri_of: Callable[[str], str]
) -> str | None:
    """Markdown for a line, from 0, of a settled workspace; None if no launch knows the file."""
    plan = workspace.plan
    agents = plan.active or [plan.default_agent]
    answers = answers_for(workspace, path, line, agents)
    known = [answer for answer in answers if answer.launch]
    if not known:
        return None
    return _Hover(workspace, path, uri_of).write(answers, known, line)


def as_text(text: str) -> str:
    """Users' text, made inert in Markdown."""
    return _AUTOLINK.sub("\u2060", _SPECIAL.sub(r"\\\g<0>", phrases.printable(text)))


class _Hover:
    def __init__(self, workspace: Workspace, path: str, uri_of: Callable[[str], str]) -> None:
        self._workspace = workspace
        self._root = workspace.root
        self._real = workspace.snapshot.resolve(path).real
        self._uri_of = uri_of

    def write(self, answers: list[Answer], known: list[Answer], line: int) -> str:
        pushed_out = self._pushed_out()
        launch = self._focus(known, pushed_out)
        context = self._workspace.context_for(launch)
        here = [_answer_line(each, is_in_focus=each.launch == launch) for each in answers]
        here += self._section_cost(context, line), self._pushing(pushed_out)
        # An editor shows only a dozen lines before it scrolls, so losses come before the table.
        blocks = [
            "  \n".join(filter(None, here)),
            self._headline(launch, context),
            self._lost_sections(context),
            self._layer_table(context),
        ]
        return "\n\n".join(filter(None, blocks))

    def _focus(self, known: list[Answer], pushed_out: dict[str, Launch]) -> Launch:
        """The launch to show in full: one that loses this line, else one that loses others."""
        losing = [each.launch for each in known if each.launch and each.verdict.is_loss]
        others = sorted(pushed_out.values(), key=lambda launch: launch.order)
        return next(iter(losing or others or [each.launch for each in known if each.launch]))

    def _pushed_out(self) -> dict[str, Launch]:
        """The other files that lose text to a limit of which this one uses part."""
        workspace = self._workspace
        pushed: dict[str, Launch] = {}
        for launch in sorted(workspace.ledger.readers(self._real), key=lambda each: each.order):
            context = workspace.context_for(launch)
            if launch.agent not in workspace.plan.active or not context.problems:
                continue
            sent = (layer.path for layer in context.layers if layer.cost)
            own = {path for path in sent if self._is_mine(context, path)}
            for problem in context.problems if own else ():
                cause = problem.cause
                if not isinstance(cause, OverLimit) or self._is_mine(context, problem.path):
                    continue
                if any(share.path in own for share in cause.meter.shares):
                    pushed.setdefault(problem.path, launch)
        return pushed

    def _is_mine(self, context: Context, path: str | None) -> bool:
        source = context.sources.get(path or "")
        return source is not None and source.real == self._real

    def _pushing(self, pushed_out: dict[str, Launch]) -> str:
        if not pushed_out:
            return ""
        links = [self._link(relative(path, self._root), path) for path in islice(pushed_out, 4)]
        links += [""] * (len(pushed_out) - len(links))
        return f"The room that this file uses **pushes out** text in {phrases.listed(links)}."

    def _section_cost(self, context: Context, line: int) -> str:
        source = next((each for each in context.sources.values() if each.real == self._real), None)
        if source is None or source.obstacle or not source.text:
            return ""
        section = section_at(source, source.line(line).start)
        name = f'Section "{as_text(phrases.shortened(section.title, 60))}"'
        if not section.level:
            name = "This file" if section.span == source.whole else "The text above the headings"
        cost = phrases.amount(context.unit.measure(section.span.text), context.unit.name)
        if section.subtree_end == section.span.end:
            return f"{name} costs **{cost}**."
        total = context.unit.measure(section.subtree.text)
        return f"{name} costs **{cost}**, or {total:,} with its subsections."

    def _headline(self, launch: Launch, context: Context) -> str:
        title = as_text(phrases.launch_title(launch))
        meter = context.tightest_meter
        if meter is None:
            total = sum(layer.cost for layer in context.layers)
            return f"**{title}** · {phrases.amount(total, context.unit.name)}, with no limit"
        headroom = as_text(phrases.headroom_phrase(meter, self._root))
        usage = f"{meter.used:,} of {phrases.amount(meter.limit.value, meter.limit.unit.name)}"
        lines = [f"**{title}** · {headroom}", f"`{_bar(meter)}` {usage}", as_text(meter.caveat)]
        return "  \n".join(filter(None, lines))

    def _layer_table(self, context: Context) -> str:
        layers = [layer for layer in context.layers if layer.fate is not REMOVED]
        rows = [f"| Layer | {context.unit.name.capitalize()} | {_GAP}Fate |", "| :-- | --: | :-- |"]
        for layer in layers[:_MAX_LAYERS]:
            label = self._link(layer.label, layer.path) if layer.path else as_text(layer.label)
            label = f"**{label}**" if self._is_mine(context, layer.path) else label
            fate = f"cut to {layer.cost:,}" if layer.fate is CUT else layer.fate.value
            fate = fate if fate in ("kept", "deferred") else f"**{fate}**"
            rows.append(f"| {label} | {layer.size:,} | {_GAP}{fate} |")
        if rest := layers[_MAX_LAYERS:]:
            rows.append(f"| and {len(rest):,} more | {sum(each.size for each in rest):,} | |")
        return "\n".join(rows) if layers else ""

    def _lost_sections(self, context: Context) -> str:
        losses = [each for each in context.problems if isinstance(each.cause, OverLimit)]
        losses.sort(key=lambda loss: not self._is_mine(context, loss.path))
        sections = [section for loss in losses for section in _sections_lost(loss)]
        items = [self._lost_item(*section) for section in sections[:_MAX_SECTIONS]]
        if len(sections) > _MAX_SECTIONS:
            items.append(f"- and {len(sections) - _MAX_SECTIONS:,} more")
        return "\n".join(["**Dropped sections**", "", *items]) if items else ""

    def _lost_item(self, title: str, lost: Span, body: Span) -> str:
        source, line = lost.source, lost.lines[0]
        name = relative(source.path, self._root)
        link = self._link(phrases.shortened(title, 60) or name, source.path, line)
        words = source.text[body.start : min(body.end, body.start + 400)].split()
        excerpt = as_text(phrases.shortened(" ".join(words).lstrip("-*+> "), 60))
        place = as_text(f"{name}:{line}")
        return f"- {link} · {place}" + (f" — *{excerpt}*" if excerpt else "")

    def _link(self, text: str, path: str, line: int | None = None) -> str:
        target = self._uri_of(path).replace("(", "%28").replace(")", "%29").replace("|", "%7C")
        return f"[{as_text(text)}]({target}{f'#L{line}' if line else ''})"


def _answer_line(answer: Answer, *, is_in_focus: bool) -> str:
    if is_in_focus and isinstance(answer.cause, OverLimit):
        answer = answer._replace(detail=f"over its {answer.cause.meter.limit.name}")
    name = phrases.capitalised(phrases.agent_name(answer.agent))
    return f"{_MARKS.get(answer.verdict, '–')} **{name}**: {as_text(answer.sentence)}"


def _bar(meter: Meter) -> str:
    """The limit is the upright stroke."""
    used, free, over = phrases.bar_cells(meter, _BAR_CELLS)
    return f"{'█' * used}{'░' * free}│{'▒' * over}"


def _sections_lost(loss: Problem) -> Iterator[tuple[str, Span, Span]]:
    """Each section once: its title, the first lost run in it, and that run less the heading."""
    seen = set()
    for span in loss.spans:
        for section in sections_in(span):
            if section.span.start not in seen:
                seen.add(section.span.start)
                start, end = max(span.start, section.span.start), min(span.end, section.span.end)
                body = Span(span.source, min(max(start, section.body_start), end), end)
                yield section.title, Span(span.source, start, end), body
