"""Raises a limit in the config file that sets it."""

from __future__ import annotations

import math
from collections.abc import Iterator

from ctxline.agents.layers import label_for
from ctxline.fixes.config_edits import with_number
from ctxline.fixes.proposal import Files, Proposal
from ctxline.fixes.text_file import TextFile
from ctxline.ide import phrases
from ctxline.ide.findings import Finding
from ctxline.ide.workspace import Workspace
from ctxline.model.causes import NearLimit, OverBudget, OverLimit
from ctxline.model.limits import Meter, Setting
from ctxline.model.units import BYTES

_ROOM = 1.15
_BYTE_STEP = 16 * 1024


def propose(workspace: Workspace, finding: Finding) -> Iterator[Proposal]:
    cause = finding.problem.cause
    if not (finding.launch and isinstance(cause, OverLimit | OverBudget | NearLimit)):
        return
    agent, limit = finding.launch.agent, cause.meter.limit
    for setting in limit.raise_at:
        value = _value_for(workspace, agent, setting, cause.meter)
        if not (files := _setting_to(workspace, setting, value)):
            continue
        name = phrases.agent_name(agent).removeprefix("the ").removesuffix(" agent")
        action = f"Raise the {name} {limit.name} to {phrases.amount(value, limit.unit.name)}"
        action += _raise_next_limit(workspace, agent, setting, files)
        if not workspace.contains(next(iter(files))):
            action += f" in {label_for(setting.path, workspace.reader(), workspace.root)}"
        condition = "in a trusted project" if setting.needs_trust else ""
        yield Proposal(action, files, is_safe=True, condition=condition)


def _raise_next_limit(workspace: Workspace, agent: str, setting: Setting, files: Files) -> str:
    """Text let past one limit may run into another in the same file, such as a total."""
    if all(each.keys == setting.keys for each, _ in _settings(workspace, agent, setting.path)):
        return ""
    trial = workspace.trial(files)
    for other, meter in _settings(trial, agent, setting.path):
        if meter.headroom < 0 and other.keys[-1] != setting.keys[-1]:
            value = _value_for(trial, agent, other, meter)
            files.update(_setting_to(trial, other, value) or {})
            return f" and {other.keys[-1]} to {value:,}"
    return ""


def _settings(workspace: Workspace, agent: str, path: str) -> Iterator[tuple[Setting, Meter]]:
    """Each meter of the agent's launches whose limit can be raised in the file `path`."""
    for launch in workspace.plan.launches:
        if launch.agent == agent:
            for meter in workspace.context_for(launch).meters:
                yield from ((each, meter) for each in meter.limit.raise_at if each.path == path)


def _value_for(workspace: Workspace, agent: str, setting: Setting, meter: Meter) -> int:
    """A round number that leaves some room in every launch that the setting governs."""
    others = (each for one, each in _settings(workspace, agent, setting.path) if one == setting)
    used = max(each.used for each in (meter, *others))
    needed = math.ceil(used * max(_ROOM, 1.01 / max(1 - workspace.plan.near_limit, 0.5)))
    step = 5 * 10 ** max(len(str(needed)) - 2, 0)
    step = _BYTE_STEP if meter.limit.unit is BYTES and needed > _BYTE_STEP else step
    return math.ceil(needed / step) * step


def _setting_to(workspace: Workspace, setting: Setting, value: int) -> Files | None:
    file = TextFile.open(workspace.reader(), setting.path)
    text = file and with_number(setting.path, file.text, setting.keys, value)
    return file.with_text(text) if file and text else None
