"""Seeded random trees. Each agent has a module here with `grow(tree: Tree) -> None`."""

import importlib
import random

from tests.conformance.case_format import Case
from tests.conformance.trees.tree import Tree


def generate(agent: str, seed: int, number: int) -> Case:
    """A case without its `expect`. Any one tree can be made without those before it."""
    tree = Tree(random.Random(f"{agent} {seed} {number}"))
    importlib.import_module(f"{__name__}.{agent.replace('-', '_')}").grow(tree)
    return tree.case(agent)
