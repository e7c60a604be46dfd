"""The full state that a runtime gives to the builder."""

# pydantic copies a mutable default for each instance.
# ruff: noqa: RUF012

from typing import Literal

from pydantic import ConfigDict, Field

from ctxline.task.json_model import JsonModel
from ctxline.task.planning.view import (
    AdapterActionRef,
    AdapterFactRef,
    AnomalyRef,
    Blocker,
    CapabilityRef,
    EventRef,
    KnowledgeRef,
    MemoryRef,
    PlanningElement,
    PlanningScreen,
    RunProgress,
)


class PlanningState(JsonModel):
    """Every candidate for a view, in the view's own types."""

    model_config = ConfigDict(extra="forbid")

    screen: PlanningScreen
    elements: list[PlanningElement] = []
    adapter_facts: list[AdapterFactRef] = []
    adapter_actions: list[AdapterActionRef] = []
    capabilities: list[CapabilityRef] = []
    run_progress: RunProgress = Field(
        default_factory=lambda: RunProgress(steps_used=0, max_steps=0)
    )
    memories: list[MemoryRef] = []
    knowledge: list[KnowledgeRef] = []
    recent_events: list[EventRef] = []
    blockers: list[Blocker] = []
    anomalies: list[AnomalyRef] = []

    hidden_elements: set[str] = set()
    """The ids of elements that are not visible. They count as omitted."""
    event_priorities: dict[str, int] = {}
    """By event id. A higher priority is kept first, and the default is 0."""
    freshness: Literal["fresh", "soft_stale", "hard_stale"] = "fresh"
