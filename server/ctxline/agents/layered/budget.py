"""Fits parts to a budget by dropping whole ones, lowest tier first."""

from __future__ import annotations

from collections.abc import Sequence

from ctxline.agents.layered.loading import NEVER_DROPPED, Loader, TieredPart
from ctxline.files.paths import child
from ctxline.files.snapshot import Reader
from ctxline.model.causes import OverBudget, OverLimit
from ctxline.model.context import Context, Layer
from ctxline.model.launch import Launch, Options
from ctxline.model.limits import Limit, Meter, Setting, Share
from ctxline.model.losses import Problem
from ctxline.model.passage import DROPPED, Passage
from ctxline.model.units import ESTIMATED_TOKENS, Unit, tokens_for
from ctxline.settings.values import FILE_NAME

DEFAULT_BUDGET = 8000
_SEPARATOR = "\n\n"


def build(files: Reader, launch: Launch) -> Context:
    options = launch.options
    loader = Loader(files)
    loader.load_home(options.agent_home or launch.folder)
    loader.load_project(launch.folder, boundary=options.root)
    budget = DEFAULT_BUDGET if options.budget is None else options.budget
    layers, meter, problems = fit(loader.parts, budget_limit(budget, ESTIMATED_TOKENS, options))
    return Context(
        ESTIMATED_TOKENS,
        layers + loader.skipped,
        meters=[meter],
        problems=problems + loader.problems,
        imports=loader.imports,
        separator=_SEPARATOR,
    )


def budget_limit(budget: int, unit: Unit, options: Options) -> Limit:
    setting = Setting(child(options.root, FILE_NAME), ("budget",))
    return Limit(budget, unit, "budget", options.budget_set_by, raise_at=(setting,))


def fit(parts: Sequence[TieredPart], limit: Limit) -> tuple[list[Layer], Meter, list[Problem]]:
    """Within a tier the last loaded goes first. Nothing is put back, and the order stays."""
    bodies = [Passage.own(f"## {part.label}\n") + part.body for part in parts]
    lengths = [len(body.text) for body in bodies]
    left = sum(lengths) + len(_SEPARATOR) * (len(parts) - 1)
    droppable = [index for index, part in enumerate(parts) if part.tier < NEVER_DROPPED]
    droppable.sort(key=lambda index: (parts[index].tier, -index))
    sizes = [tokens_for(length) for length in lengths]
    shares = tuple(
        Share(part.path, size) for part, size in zip(parts, sizes, strict=True) if part.path
    )
    meter = Meter(limit, tokens_for(left), shares, parts[droppable[0]].path if droppable else None)
    for index in droppable:
        if tokens_for(left) <= limit.value:
            break
        bodies[index] = bodies[index].lose(DROPPED, OverLimit(meter))
        left -= lengths[index] + len(_SEPARATOR)
    layers = [
        Layer(part.label, part.path, body, size, size if body.text else 0)
        for part, body, size in zip(parts, bodies, sizes, strict=True)
    ]
    fixed = [layer for layer in layers if layer.cost and layer.path]
    largest = max(fixed, key=lambda layer: layer.size, default=None)
    if tokens_for(left) > limit.value and largest and largest.path:
        return layers, meter, [Problem(largest.path, OverBudget(meter, tokens_for(left)))]
    return layers, meter, []
