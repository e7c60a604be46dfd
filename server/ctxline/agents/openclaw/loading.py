"""What OpenClaw sends in a direct session."""

from __future__ import annotations

from collections.abc import Iterator

from ctxline.agents import layers as make
from ctxline.agents.near_misses import near_misses
from ctxline.agents.openclaw.budget import Charge, charge, total_meter
from ctxline.agents.openclaw.config import read_config
from ctxline.agents.openclaw.reading import NAMES, PERSONAL_NAMES, slots_in
from ctxline.agents.openclaw.tidying import with_tidy_line_ends, without_project_blocks
from ctxline.files.paths import child
from ctxline.files.snapshot import Reader
from ctxline.model.causes import Misnamed, OverLimit
from ctxline.model.context import Context, Layer
from ctxline.model.launch import Launch
from ctxline.model.limits import Meter, Share
from ctxline.model.passage import DROPPED, Edit, Passage
from ctxline.model.units import UTF16_UNITS


def build(files: Reader, launch: Launch) -> Context:
    config = read_config(files, launch.folder)
    agent = config.agent_in(launch.folder)
    slots = list(slots_in(files, launch.folder, agent))
    if agent.switched_off:
        layers = [
            make.unread(slot.name, slot.source, agent.switched_off, UTF16_UNITS)
            for slot in slots
            if slot.source
        ]
        return Context(UTF16_UNITS, layers, problems=config.problems)
    charges = charge(slots, agent)
    total = total_meter(charges, agent.total)
    layers = [_layer(each, total) for each in charges]
    return Context(
        UTF16_UNITS,
        [*layers, *_misnamed(files, launch)],
        meters=[total, *filter(None, map(_own_meter, charges))],
        problems=config.problems + make.garbling_in(layers),
        separator="\n",
    )


def _layer(charged: Charge, total: Meter) -> Layer:
    slot = charged.slot
    body = slot.body
    if slot.stand_in and charged.cost and slot.is_sent:
        body += Passage.own(f"[{slot.stand_in}]")
    elif slot.source and (own := _own_meter(charged)):
        cause = OverLimit(total if charged.is_starved else own)
        if charged.is_dropped:
            body = body.edit([Edit(0, len(body.text), DROPPED, cause)])
        elif charged.cut:
            body = charged.cut.applied(body, slot.source, cause)
        if slot.name in PERSONAL_NAMES:
            body = without_project_blocks(body)
        body = with_tidy_line_ends(body)
    if body.text:
        body = Passage.own(f"## [{slot.name}]\n") + body
    path = slot.source.path if slot.source else None
    return Layer(slot.name, path, body, slot.size, charged.cost)


def _own_meter(charged: Charge) -> Meter | None:
    slot = charged.slot
    if slot.source is None or slot.stand_in or not slot.size:
        return None
    return Meter(charged.limit, slot.size, (Share(slot.source.path, slot.size),))


def _misnamed(files: Reader, launch: Launch) -> Iterator[Layer]:
    """BOOTSTRAP.md is left out: OpenClaw writes it, and a bootstrap.md may be about anything."""
    folder, root = launch.folder, launch.options.root
    for name in NAMES:
        for path in near_misses(files, folder, name, root) if name != "BOOTSTRAP.md" else ():
            label = make.label_for(path, files, folder)
            yield make.unread(label, files.source(path), Misnamed(child(folder, name)), UTF16_UNITS)
