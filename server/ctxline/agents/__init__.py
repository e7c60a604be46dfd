"""One package for each agent: a pure function from a snapshot and a launch to a context.

A package's `__init__` holds only its detection, and loads its rules when they are first needed.
"""
