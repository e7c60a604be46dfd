"""Seeded random trees. Each agent has a module here with `grow(tree: Tree) -> None`."""

import importlib
import random
from types import ModuleType

from tests.conformance.case_format import Case
from tests.conformance.trees.tree import Tree


def generate(agent: str, seed: int, number: int) -> Case:
    """A case without its `expect`. Any one tree can be made without those before it."""
    tree = Tree(random.Random(f"{agent} {seed} {number}"))
    _module(agent).grow(tree)
    return tree.case(agent)


def is_comparable(case: Case) -> bool:
    """False where ctxline differs from the agent on purpose, which shrinking must avoid."""
    check = getattr(_module(case["agent"]), "is_comparable", None)
    return check is None or check(case)


def _module(agent: str) -> ModuleType:
    return importlib.import_module(f"{__name__}.{agent.replace('-', '_')}")
