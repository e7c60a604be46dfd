"""What ctxline.toml may hold. Imported only when there is something to validate."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import Annotated, Any, NamedTuple

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Discriminator,
    Field,
    Tag,
    ValidationError,
    ValidationInfo,
)
from pydantic_core import ErrorDetails

from ctxline.model.codes import Code
from ctxline.settings.values import Ignore, Settings


class Mistake(NamedTuple):
    keys: tuple[str, ...]
    detail: str


def _one_of(name: str, known: Iterable[str], kind: str) -> str:
    if name not in known:
        raise ValueError(f'there is no {kind} "{name}". {_suggestion(name, known)}')
    return name


def _known_agent(name: str, info: ValidationInfo) -> str:
    return _one_of(name, info.context or (), "agent")


_AgentId = Annotated[str, AfterValidator(_known_agent)]
_CodeName = Annotated[
    str,
    AfterValidator(lambda name: _one_of(name, list(Code), "code")),
    Field(json_schema_extra={"enum": [code.value for code in Code]}),
]


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class PathIgnore(_Table):
    path: str = Field(description="A gitignore pattern, relative to the workspace.")
    codes: list[_CodeName] | None = Field(None, description="Leave out for every code.")


_IgnoreEntry = Annotated[
    Annotated[_CodeName, Tag("")] | Annotated[PathIgnore, Tag(" ")],
    Discriminator(lambda entry: " " if isinstance(entry, dict) else ""),
]


class SettingsFile(_Table):
    """Settings for ctxline, in ctxline.toml at the workspace root."""

    agents: list[_AgentId] | None = Field(
        None, description="The agents that this workspace uses. Replaces detection."
    )
    agent_home: str | None = Field(
        None, description="The folder with SOUL.md, relative to the workspace."
    )
    budget: int | None = Field(
        None, ge=0, description="The token budget of the layered and sgr-agent profiles."
    )
    exclude: list[str] | None = Field(
        None, description="gitignore patterns for fixtures and vendored trees."
    )
    ignore: list[_IgnoreEntry] | None = Field(
        None, description="Findings to leave out: a code, or a table with a path and codes."
    )
    near_limit: float | None = Field(
        None, ge=0, le=1, description="Note a limit when less than this share of it is left."
    )


def validate(raw: Mapping[str, Any], agent_ids: Iterable[str]) -> tuple[Settings, list[Mistake]]:
    """The usable part of `raw`. A mistake costs only the key, or the list entry, that holds it."""
    usable = dict(raw)
    mistakes: list[Mistake] = []
    while True:
        try:
            return _plain(SettingsFile.model_validate(usable, context=list(agent_ids))), mistakes
        except ValidationError as failure:
            errors = failure.errors()
            mistakes += map(_mistake, errors)
            usable = _without(usable, [error["loc"] for error in errors])


def _without(raw: dict[str, Any], places: list[tuple[int | str, ...]]) -> dict[str, Any]:
    rest = dict(raw)
    for key in {str(place[0]) for place in places}:
        value = rest.pop(key)
        entries = {place[1] for place in places if place[0] == key and len(place) > 1}
        if isinstance(value, list) and 0 < len(entries) < len(value):
            rest[key] = [each for index, each in enumerate(value) if index not in entries]
    return rest


def _mistake(error: ErrorDetails) -> Mistake:
    keys = tuple(key for key in error["loc"] if isinstance(key, str) and key.strip())
    name = ".".join(keys)
    if error["type"] == "extra_forbidden":
        known = (PathIgnore if len(keys) > 1 else SettingsFile).model_fields
        return Mistake(keys, f'There is no setting "{name}". {_suggestion(keys[-1], known)}')
    reason = error["msg"].removeprefix("Value error, ").replace("Input should", "it should")
    return Mistake(keys, f'"{name}" is not used: {reason}{"" if reason[-1] in ".?" else "."}')


def _suggestion(name: str, known: Iterable[str]) -> str:
    nearest = get_close_matches(name.lower()[:100], list(known), n=1)
    return f'Did you mean "{nearest[0]}"?' if nearest else f"The choices are {', '.join(known)}."


def _plain(file: SettingsFile) -> Settings:
    return Settings(
        agents=None if file.agents is None else tuple(file.agents),
        agent_home=file.agent_home,
        budget=file.budget,
        exclude=None if file.exclude is None else tuple(file.exclude),
        ignore=None if file.ignore is None else tuple(map(_plain_ignore, file.ignore)),
        near_limit=file.near_limit,
    )


def _plain_ignore(entry: str | PathIgnore) -> Ignore:
    if isinstance(entry, str):
        return Ignore((entry,))
    return Ignore(None if entry.codes is None else tuple(entry.codes), entry.path)
