"""The bytes that an editor's text would have once saved."""

from __future__ import annotations

import codecs

from ctxline.files.decoding import utf16_codec
from ctxline.model.whitespace import BOM, with_lf

_BOMS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


class SavedForm:
    """How a file is on disk, so that merely opening it moves no cut."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        self._codec = utf16_codec(data) or "utf-8"
        self._bom = BOM if data.startswith(_BOMS) else ""
        self._text = with_lf(data.decode(self._codec, "replace").removeprefix(BOM))

    def holds(self, text: str) -> bool:
        """Whether `text` is what an editor shows for the file. Editors even out line ends."""
        text = with_lf(text.removeprefix(BOM))
        if text == self._text:
            return True
        # Some editors show invalid UTF-8 as Latin-1, and save it so again.
        if "\ufffd" in self._text and text == with_lf(self.data.decode("latin-1")):
            self._codec, self._text = "latin-1", text
            return True
        return False

    def encode(self, text: str) -> bytes:
        text = text if text.startswith(BOM) else self._bom + text
        try:
            return text.encode(self._codec)
        except UnicodeEncodeError:
            whole = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
            return whole.encode("utf-8" if self._codec == "latin-1" else self._codec)
