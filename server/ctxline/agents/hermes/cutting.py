"""Hermes's two ways of fitting text to a limit."""

from __future__ import annotations

from ctxline.agents.hermes.reading import stand_in
from ctxline.model.causes import OverLimit
from ctxline.model.limits import Meter
from ctxline.model.passage import CUT, DROPPED, KEPT, Edit, Passage


def without_middle(bodies: list[Passage], meter: Meter, names_length: int) -> list[Passage]:
    """Cuts several files as one text, in which each takes up its share of `meter`.

    The notice names the file and its path, which together are `names_length` long.
    """
    limit, used = meter.limit.value, meter.used
    head, tail = int(limit * 0.7), int(limit * 0.2)
    # Under a limit of 5 the tail is empty, and Hermes's slice for it takes the whole text.
    if used <= limit or tail == 0:
        return bodies
    length = 142 + names_length + len(f"{head}{tail}{used}")
    notice = Passage.own(f"\n\n{stand_in('Hermes cut the middle here', length)}\n\n")
    cause = OverLimit(meter)
    result, offset = [], 0
    for body, share in zip(bodies, meter.shares, strict=True):
        start, end = head - offset, used - tail - offset
        offset += share.size
        if start < share.size and end > 0:
            insert = notice if start >= 0 else None
            cut = body.edit([Edit(max(start, 0), end, CUT, cause, insert)])
            if not any(each.span and each.fate is KEPT for each in cut.segments):
                cut = body.edit([Edit(max(start, 0), end, DROPPED, cause, insert)])
            body = cut
        result.append(body)
    return result


def without_end(body: Passage, meter: Meter) -> Passage:
    if meter.headroom >= 0:
        return body
    notice = Passage.own("\n\n[Hermes cut the rest here]")
    return body.cut(meter.limit.value, meter.used, OverLimit(meter), notice)
