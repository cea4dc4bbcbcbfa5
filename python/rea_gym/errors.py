from collections.abc import Mapping
from typing import Any


class ReaError(RuntimeError):
    """An error of rea's, with its stable `code`."""

    # The defaults let a vector environment, which has only the text, raise it again in the main process.
    def __init__(self, message: str, code: str = "rea_failed") -> None:
        super().__init__(message)
        self.code = code

    @classmethod
    def from_json(cls, error: Mapping[str, Any]) -> "ReaError":
        return cls(f"{error['message']} {error.get('remediation') or ''}".strip(), error["code"])

    def to_json(self) -> dict[str, str]:
        return {"code": self.code, "message": str(self)}


class UndecidedError(ReaError):
    """An episode ended without a verdict, and so without a reward. The environment can be reset."""
