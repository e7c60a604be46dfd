"""The conventions that every JSON record of this package shares."""

import json
import re
from typing import Annotated, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, JsonValue, ValidationError
from pydantic_core import from_json

# JSON has one kind of number, so 1.0 is as whole as 1. "1" and true are not numbers at all.
_WHOLE = BeforeValidator(lambda n: int(n) if isinstance(n, float) and n.is_integer() else n)
Integer = Annotated[int, Field(strict=True), _WHOLE]
Count = Annotated[int, Field(strict=True, ge=0, lt=2**32), _WHOLE]
Size = Annotated[int, Field(strict=True, ge=0, lt=2**64), _WHOLE]

OMIT_ABSENT = Field(exclude_if=lambda value: value is None)
OMIT_EMPTY = Field(exclude_if=lambda value: not value)

# JSON leaves these unescaped, yet they end a line or drive a terminal.
_CONTROLS = re.compile("[\x7f-\x9f\u2028\u2029]")


class JsonModel(BaseModel):
    """A value with a JSON form. Unknown keys are discarded, so that fields can be added."""

    model_config = ConfigDict(allow_inf_nan=False, validate_assignment=True, defer_build=True)

    def to_json(self) -> str:
        return without_controls(self.model_dump_json())

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        """Raises ValueError with one line that names each faulty field, and never its value."""
        try:
            data = from_json(text, allow_inf_nan=False)
        except (ValueError, TypeError) as error:
            raise ValueError(f"not valid JSON: {error}") from None
        if not isinstance(data, dict):
            raise ValueError("the top level must be a JSON object")
        try:
            return cls.model_validate(data)
        except ValidationError as error:
            faults = (f"{_field(fault['loc'])}: {fault['msg']}" for fault in error.errors())
            raise ValueError("; ".join(faults)) from None


def compact_json(value: JsonValue) -> str:
    """One line with no spaces, keys sorted at every level, and other scripts left readable."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), sort_keys=True)
    return without_controls(text)


def without_controls(json_text: str) -> str:
    """The same JSON, safe to put on one line or on a terminal."""
    return _CONTROLS.sub(lambda control: f"\\u{ord(control[0]):04x}", json_text)


def _field(location: tuple[int | str, ...]) -> str:
    steps = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in location)
    return "".join(steps).removeprefix(".")
