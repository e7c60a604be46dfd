"""Tries a proposal, and accepts it only if the finding goes and no agent loses anything new."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from ctxline.files.decoding import as_an_editor_shows
from ctxline.fixes.proposal import Proposal
from ctxline.ide.findings import Finding, all_findings
from ctxline.ide.tally import Lines, line_keys, tally
from ctxline.ide.workspace import Workspace
from ctxline.model.codes import Severity
from ctxline.model.source import Source

_Key = tuple[str, str]
"""A file, and a line's key. The files that a fix changes count as one, so that text can move."""


def prove(before: Workspace, finding: Finding, proposal: Proposal) -> int | None:
    """How many lines come back; None if the proposal must not be offered."""
    after = before.trial(proposal.files)
    if after.failures or not _clears(before, after, finding):
        return None
    changed = set(proposal.files)
    written = _lines_added(before, proposal)
    gained: Counter[_Key] = Counter()
    gone: dict[str, set[str]] = {}
    for agent, old, new in _rebuilt(before, after):
        newly_lost = _count(new, changed, lost=True) - _count(old, changed, lost=True)
        if any(text for _, text in newly_lost):
            return None
        was_sent, is_sent = _count(old, changed), _count(new, changed)
        gone.setdefault(agent, set()).update(text for _, text in was_sent - is_sent if text)
        if agent in finding.agents:
            gained |= is_sent - was_sent - written
    for agent, texts in gone.items():
        texts -= proposal.unsent if agent in finding.agents else set()
        if texts and not texts <= _all_sent(after, agent) | _lines_replaced(before, proposal):
            return None
    return gained.total() if any(text for _, text in gained) else 0


def _clears(before: Workspace, after: Workspace, finding: Finding) -> bool:
    was, now = _census(before), _census(after)
    is_note = finding.severity is Severity.INFORMATION
    own = [(finding.code, finding.path, agent, is_note) for agent in finding.agents]
    return all(now[key] < was[key] for key in own) and all(key[-1] for key in now - was)


def _census(workspace: Workspace) -> Counter[tuple[str, str, str, bool]]:
    return Counter(
        (each.code, each.path, agent, each.severity is Severity.INFORMATION)
        for each in all_findings(workspace)
        for agent in each.agents or [""]
    )


def _rebuilt(
    before: Workspace, after: Workspace
) -> Iterator[tuple[str, dict[Source, Lines], dict[Source, Lines]]]:
    """For each launch that the fix touches, the lines of each file whose lot has changed."""
    launches = {*after.plan.launches, *map(after.plan.counterpart, before.plan.launches)}
    for launch in launches:
        if launch.agent not in (*before.plan.active, *after.plan.active):
            continue
        old, new = before.context_for(before.plan.counterpart(launch)), after.context_for(launch)
        if old is not new:
            was, now = tally(old), tally(new)
            same = [source for source in was if was[source] == now.get(source)]
            for source in same:
                del was[source], now[source]
            yield launch.agent, was, now


def _count(lines: dict[Source, Lines], changed: set[str], *, lost: bool = False) -> Counter[_Key]:
    counts: Counter[_Key] = Counter()
    for source, each in lines.items():
        file, keys = "" if source.real in changed else source.real, source.memo(line_keys)
        # A file that is sent under two names has its lines once.
        own = Counter((file, keys[number]) for number in (each.lost if lost else each.sent))
        counts = counts | own if file else counts + own
    return counts


def _all_sent(workspace: Workspace, agent: str) -> set[str]:
    launches = workspace.plan.launches_of(agent)
    tallies = (tally(workspace.context_for(launch)) for launch in launches)
    return {text for each in tallies for _, text in _count(each, set())}


def _lines_added(workspace: Workspace, proposal: Proposal) -> Counter[_Key]:
    old, new = _texts(workspace, proposal)
    return Counter({("", text): count for text, count in (new - old).items()})


def _lines_replaced(workspace: Workspace, proposal: Proposal) -> set[str]:
    old, new = _texts(workspace, proposal)
    return set(old - new)


def _texts(workspace: Workspace, proposal: Proposal) -> tuple[Counter[str], Counter[str]]:
    """The lines of the changed files, before and after."""
    old: Counter[str] = Counter()
    new: Counter[str] = Counter()
    for path, data in proposal.files.items():
        old.update(_keys_of(workspace.reader().content(path).data))
        new.update(_keys_of(data or b""))
    return (new, new) if proposal.changes_encoding else (old, new)


def _keys_of(data: bytes) -> list[str]:
    keys = line_keys(Source("", as_an_editor_shows(data)))
    return keys[:-1] if not keys[-1] else keys
