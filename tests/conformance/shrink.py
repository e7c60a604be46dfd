"""Makes a tree smaller for as long as it keeps showing a disagreement."""

from collections.abc import Callable, Iterator
from typing import Any

from tests.conformance.case_format import Case


def shrink(case: Case, disagrees: Callable[[Case], bool], attempts: int) -> Case:
    """Each attempt runs a real agent, so large steps come first and none is tried twice."""
    tried = set()
    while len(tried) < attempts:
        step = next((step for step in _steps(case) if step[0] not in tried), None)
        if step is None:
            break
        name, smaller = step
        tried.add(name)
        if disagrees(smaller):
            case = smaller
    return case


def _steps(case: Case) -> Iterator[tuple[str, Case]]:
    files = case["files"]
    # Without the file that it is told to read, an agent answers another question.
    names = [name for name in files if name != case.get("touch")]
    for group in _groups(names):
        kept = {name: spec for name, spec in files.items() if name not in group}
        yield f"files {group}", case | {"files": kept}
    if "touch" in case:
        yield "touch", {field: value for field, value in case.items() if field != "touch"}
    for name in case.get("env", {}):
        env = {key: value for key, value in case["env"].items() if key != name}
        yield f"env {name}", case | {"env": env}
    for name, spec in files.items():
        for change, smaller in _smaller_contents(spec):
            yield f"{name} {change}", case | {"files": files | {name: smaller}}


def _smaller_contents(spec: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(spec, list):
        for group in _groups(list(range(len(spec)))):
            kept = [piece for n, piece in enumerate(spec) if n not in group]
            yield f"without {[spec[n] for n in group]}", kept
        for n, piece in enumerate(spec):
            for change, smaller in _smaller_contents(piece):
                yield change, [*spec[:n], smaller, *spec[n + 1 :]]
    elif isinstance(spec, dict) and spec.get("lines", 0) > 1:
        yield f"half of {spec}", spec | {"lines": spec["lines"] // 2}


def _groups(items: list[Any]) -> Iterator[list[Any]]:
    """The halves of `items`, then the quarters, and so on down to each alone."""
    size = len(items)
    while size > 1:
        size = (size + 1) // 2
        yield from (items[start : start + size] for start in range(0, len(items), size))
