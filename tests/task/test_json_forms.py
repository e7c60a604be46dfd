"""Every record survives its JSON form, whatever its fields hold."""

from types import UnionType
from typing import Annotated, Union, get_args, get_origin

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from pydantic import BaseModel, JsonValue

from ctxline import AgentContextView, ContextPolicy, Ctx, ResumableState, StepPointer
from ctxline.planning import PlanningView

TEXT = st.text(max_size=6)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | TEXT | st.floats(-1e300, 1e300),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(TEXT, inner, max_size=2),
    max_leaves=4,
)
SIMPLE = {str: TEXT, int: st.integers(0, 2**32 - 1), bool: st.booleans(), type(None): st.none()}


def values_of(kind):
    origin, arguments = get_origin(kind), get_args(kind)
    if kind is JsonValue:
        return JSON
    if origin is Annotated:
        return values_of(arguments[0])
    if origin in (Union, UnionType):
        return st.one_of(*map(values_of, arguments))
    if origin is list:
        return st.lists(values_of(arguments[0]), max_size=2)
    if origin is dict:
        return st.dictionaries(*map(values_of, arguments), max_size=2)
    if issubclass(kind, BaseModel):
        fields = {name: values_of(field.annotation) for name, field in kind.model_fields.items()}
        return st.builds(kind, **fields)
    return SIMPLE[kind]


@pytest.mark.parametrize(
    "model", [AgentContextView, ContextPolicy, Ctx, StepPointer, ResumableState, PlanningView]
)
@settings(derandomize=True, max_examples=30, deadline=None, suppress_health_check=list(HealthCheck))
@given(data=st.data())
def test_round_trip(model, data):
    record = data.draw(values_of(model))
    assert model.from_json(record.to_json()) == record
