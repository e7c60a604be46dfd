"""Fixes, each tried on an overlay and rebuilt before it is offered."""
