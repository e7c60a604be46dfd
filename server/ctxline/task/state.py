"""What a run keeps across a restart."""

# pydantic copies a mutable default for each instance.
# ruff: noqa: RUF012

from typing import Annotated

from pydantic import JsonValue, field_validator

from ctxline.task.json_model import OMIT_ABSENT, OMIT_EMPTY, JsonModel


class ResumableState(JsonModel):
    """A context's notes and identity. It never holds dependencies.

    The other fields belong to the host's runtime: ctxline carries them along unchanged.
    """

    agent_id: str
    run_id: Annotated[str | None, OMIT_ABSENT] = None
    conversation_id: Annotated[str | None, OMIT_ABSENT] = None
    message_history: list[JsonValue] = []
    usage: JsonValue = {}
    state: JsonValue = {}
    notes: Annotated[dict[str, str], OMIT_EMPTY] = {}
    message_bus: JsonValue = {}
    trace_snapshot: JsonValue = {}
    metadata: JsonValue = {}

    @field_validator("notes", mode="before")
    @classmethod
    def _accept_nested_notes(cls, notes: object) -> object:
        """Older writers wrapped the notes in a second `notes` object."""
        if isinstance(notes, dict) and len(notes) == 1 and isinstance(notes.get("notes"), dict):
            return notes["notes"]
        return notes
