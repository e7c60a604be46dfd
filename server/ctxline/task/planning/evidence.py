"""The records behind a selection."""

from ctxline.task.json_model import compact_json
from ctxline.task.planning.view import AdapterFactRef, EvidenceRef, PlanningView

_SUMMARY_BYTES = 80
_FNV_OFFSET = 0xCBF29CE484222325
_FNV_PRIME = 0x100000001B3


def evidence_for(view: PlanningView) -> list[EvidenceRef]:
    """One record for each kept memory, piece of knowledge, event and fact, in that order."""
    records = [
        *(("memory", str(memory.id), memory.summary) for memory in view.memories),
        *(("knowledge", str(known.id), _opening(known.content)) for known in view.knowledge),
        *(("observation", event.id, event.summary) for event in view.recent_events),
        *(
            ("adapter_fact", _fact_id(fact), _opening(compact_json(fact.payload)))
            for fact in view.adapter_facts
        ),
    ]
    return [EvidenceRef(source=source, id=key, summary=text) for source, key, text in records]


def _opening(text: str) -> str:
    data = text.encode()
    if len(data) <= _SUMMARY_BYTES:
        return text
    return data[:_SUMMARY_BYTES].decode(errors="ignore") + "…"


def _fact_id(fact: AdapterFactRef) -> str:
    if fact.id is not None:
        return fact.id
    prefix = f"{fact.adapter}:{fact.kind}:"
    digest = _FNV_OFFSET
    for byte in (prefix + compact_json(fact.payload)).encode():
        digest = (digest ^ byte) * _FNV_PRIME % 2**64
    return f"{prefix}{digest:016x}"
