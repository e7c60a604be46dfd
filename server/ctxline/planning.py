"""Planning views: the records, and the builder that any runtime can give its own state to."""

from ctxline.task.planning.builder import build_planning_view
from ctxline.task.planning.state import PlanningState
from ctxline.task.planning.view import (
    AdapterActionRef,
    AdapterFactRef,
    AnomalyRef,
    Blocker,
    CapabilityRef,
    EventRef,
    EvidenceRef,
    KnowledgeRef,
    MemoryRef,
    OmittedCounts,
    PlanningBudget,
    PlanningElement,
    PlanningElementState,
    PlanningScreen,
    PlanningView,
    RunProgress,
)

__all__ = [
    "AdapterActionRef",
    "AdapterFactRef",
    "AnomalyRef",
    "Blocker",
    "CapabilityRef",
    "EventRef",
    "EvidenceRef",
    "KnowledgeRef",
    "MemoryRef",
    "OmittedCounts",
    "PlanningBudget",
    "PlanningElement",
    "PlanningElementState",
    "PlanningScreen",
    "PlanningState",
    "PlanningView",
    "RunProgress",
    "build_planning_view",
]
