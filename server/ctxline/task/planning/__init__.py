"""A small, budgeted selection of a runtime's state, made for one call of a planner."""
