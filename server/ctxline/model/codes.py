"""The kinds of finding, by the codes that users see."""

from __future__ import annotations

from enum import StrEnum


class Code(StrEnum):
    TRUNCATED_FILE = "truncated-file"
    DROPPED_PART = "dropped-part"
    OVER_BUDGET = "over-budget"
    NEAR_LIMIT = "near-limit"
    SHADOWED_FILE = "shadowed-file"
    UNREAD_FILE = "unread-file"
    BROKEN_IMPORT = "broken-import"
    UNREADABLE_FILE = "unreadable-file"
    BLOCKED_FILE = "blocked-file"
    IGNORED_SCOPE = "ignored-scope"
    INVALID_CONFIG = "invalid-config"
    ASSUMED_TRUST = "assumed-trust"


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    INFORMATION = "information"
