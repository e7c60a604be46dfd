"""Adapters' actions as prompt text, for planners that cannot read them as data."""

import json
from collections.abc import Sequence

from ctxline.task.planning.view import AdapterActionRef

_LONGEST_DESCRIPTION = 240


def actions_prompt(actions: Sequence[AdapterActionRef]) -> str | None:
    return "".join(map(_lines, actions)) or None


def _lines(action: AdapterActionRef) -> str:
    call = {
        "type": "custom",
        "adapter": action.adapter,
        "action": action.action,
        "params": dict(sorted(action.params_schema.items())),
    }
    line = f"  {json.dumps(call, ensure_ascii=False, separators=(',', ':'))}\n"
    description = " ".join(action.description.split())
    if len(description) > _LONGEST_DESCRIPTION:
        description = description[:_LONGEST_DESCRIPTION] + "…"
    return f"{line}    — {description}\n" if description else line
