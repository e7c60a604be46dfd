"""Our stand-in for the line with which an agent introduces each file."""

from __future__ import annotations

from ctxline.model.context import Layer
from ctxline.model.passage import Passage


def headed(layer: Layer) -> Layer:
    """The layer under its label, if it sends anything. Its size does not change."""
    if not layer.body.text:
        return layer
    return layer._replace(body=Passage.own(f"[{layer.label}]\n") + layer.body)
