"""Frozen values that describe what an agent is told. Nothing here touches a disk."""
