"""Life cycle checks and error responses that the LSP specification requires and pygls omits."""

from typing import Any, NamedTuple

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.protocol import LanguageServerProtocol


class _Malformed(NamedTuple):
    """A request that could not be read. It still has an id to answer."""

    id: int | str
    method: str


class Protocol(LanguageServerProtocol):
    def structure_message(self, data: dict[str, Any]) -> Any:
        try:
            return super().structure_message(data)  # type: ignore[no-untyped-call, unused-ignore]
        except JsonRpcException:
            if "id" in data and "method" in data:
                return _Malformed(data["id"], data["method"])
            raise

    def handle_message(self, message: Any) -> None:
        error = self._error_for(message) if getattr(message, "method", types.EXIT) != types.EXIT else None
        if error is None:
            super().handle_message(message)
        elif hasattr(message, "id"):
            self._send_response(message.id, error=types.ResponseError(error[0].value, error[1]))

    def _error_for(self, message: Any) -> tuple[types.ErrorCodes, str] | None:
        is_first = message.method == types.INITIALIZE
        if self._workspace is None and not is_first:
            return types.ErrorCodes.ServerNotInitialized, "The first request must be initialize."
        if self._shutdown or (self._workspace is not None and is_first):
            return types.ErrorCodes.InvalidRequest, "The server is shut down or already initialized."
        if isinstance(message, _Malformed):
            return types.ErrorCodes.InvalidParams, f"Invalid params for {message.method}."
        return None
