"""pygls's protocol, made to answer every request, however malformed."""

from __future__ import annotations

import json
import logging
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.protocol import JsonRPCNotification, JsonRPCRequestMessage, LanguageServerProtocol

_log = logging.getLogger(__name__)
_CUSTOM_PREFIX = "ctxline/"
_SYNC_METHODS = (
    types.TEXT_DOCUMENT_DID_OPEN,
    types.TEXT_DOCUMENT_DID_CHANGE,
    types.TEXT_DOCUMENT_DID_CLOSE,
)


class Protocol(LanguageServerProtocol):
    """Handlers of `ctxline/` methods get their params as plain JSON values."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        # The session holds the buffers, so pygls need not keep a copy of its own.
        for method in _SYNC_METHODS:
            del self.fm.builtin_features[method]

    @property
    def is_shut_down(self) -> bool:
        return self._shutdown

    def receive(self, body: bytes) -> None:
        try:
            data = json.loads(body)
        except (ValueError, RecursionError) as error:
            self._refuse(None, types.ErrorCodes.ParseError, f"The message is not JSON: {error}")
            return
        if not isinstance(data, dict):
            self._refuse(None, types.ErrorCodes.InvalidRequest, "The message is not an object.")
        elif refusal := self._refusal(data):
            if "id" in data:
                self._refuse(data["id"], *refusal)
        else:
            self._dispatch(data)

    def send_plain(self, method: str, params: dict[str, Any]) -> None:
        """A notification that is already JSON values, which is much quicker than lsprotocol's."""
        self._send_data({"jsonrpc": self.VERSION, "method": method, "params": params})

    def _refusal(self, data: dict[str, Any]) -> tuple[int, str] | None:
        method = data.get("method")
        if data.get("jsonrpc") != self.VERSION or not isinstance(data.get("id", 0), int | str):
            return types.ErrorCodes.InvalidRequest, "The message is not JSON-RPC 2.0."
        if method is None and ("result" in data or "error" in data):
            return None
        if not isinstance(method, str):
            return types.ErrorCodes.InvalidRequest, "The message has no method."
        if method == types.EXIT:
            return None
        if self._workspace is None and method != types.INITIALIZE:
            return types.ErrorCodes.ServerNotInitialized, f"{method} came before initialize."
        if self._workspace is not None and method == types.INITIALIZE:
            return types.ErrorCodes.InvalidRequest, "initialize came twice."
        if self._shutdown:
            return types.ErrorCodes.InvalidRequest, f"{method} came after shutdown."
        if "id" in data and method not in self.fm.features | self.fm.builtin_features:
            return types.ErrorCodes.MethodNotFound, f"There is no method {method}."
        return None

    def _dispatch(self, data: dict[str, Any]) -> None:
        method = data.get("method", "")
        message: Any
        if method.startswith(_CUSTOM_PREFIX):
            fields = {"method": method, "jsonrpc": self.VERSION, "params": data.get("params") or {}}
            is_request = "id" in data
            message = (
                JsonRPCRequestMessage(data["id"], **fields)
                if is_request
                else JsonRPCNotification(**fields)
            )
        else:
            try:
                message = self.structure_message(data)
            except JsonRpcException as error:
                detail = f"The params of {method} are not valid: {_first_fault(error)}"
                _log.warning("%s", detail)
                if method and "id" in data:
                    self._refuse(data["id"], types.ErrorCodes.InvalidParams, detail)
                return
        try:
            if method == types.TEXT_DOCUMENT_DID_CHANGE and "id" not in data:
                # pygls's own dispatch would be a tenth of a keystroke's time.
                self.fm.features[method](message.params)
            else:
                self.handle_message(message)
        except Exception:
            _log.exception("Could not handle %s", method or "a response")

    def _refuse(self, request_id: object, code: int, message: str) -> None:
        request_id = request_id if isinstance(request_id, int | str) else None
        error = {"code": int(code), "message": message}
        self._send_data({"jsonrpc": self.VERSION, "id": request_id, "error": error})


def _first_fault(error: JsonRpcException) -> str:
    from cattrs import transform_error

    cause = error.__cause__
    return next(iter(transform_error(cause)), "") if cause else ""
