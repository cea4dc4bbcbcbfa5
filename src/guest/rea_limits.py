"""The limits of a view, and the error that ends one."""

MEBIBYTE = 1024 * 1024
MAX_FILE_BYTES = 64 * MEBIBYTE
MAX_UNPACKED_BYTES = 256 * MEBIBYTE
MAX_DEPTH = 500
MAX_ZIP_ENTRIES = 250_000
MAX_PARTS = 10_000_000


class Unviewable(Exception):
    """`malformed` and `limit_exceeded` are facts about the content. `unknown` is the reader's own trouble."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code

    def as_json(self) -> dict[str, str]:
        return {"code": self.code, "message": str(self)}


def too_deep() -> Unviewable:
    return Unviewable("limit_exceeded", f"It is nested more than {MAX_DEPTH} levels deep.")


def unpacks_too_large() -> Unviewable:
    return Unviewable("limit_exceeded", f"It unpacks to more than {MAX_UNPACKED_BYTES // MEBIBYTE} MiB.")


class Allowance:
    """What one file may still unpack to, over all the archives nested in it."""

    def __init__(self) -> None:
        self.remaining = MAX_UNPACKED_BYTES
        self.computed = self.lines = self.openings = 0

    def spend(self, size: int) -> None:
        self.remaining -= size
        self.refuse_if_overdrawn()

    def spend_computed(self, size: int) -> None:
        """A database may compute no more than it could have stored."""
        self.computed += size
        self.refuse_if_overdrawn()

    def spend_parts(self, text: bytes) -> None:
        self.lines += text.count(b"\n")
        self.openings += sum(map(text.count, b"<[{"))
        self.refuse_if_overdrawn()

    def refuse_if_overdrawn(self) -> None:
        if self.remaining < 0:
            raise unpacks_too_large()
        if self.computed > MAX_FILE_BYTES:
            raise Unviewable("limit_exceeded", f"Its computed columns hold more than {MAX_FILE_BYTES // MEBIBYTE} MiB.")
        if max(self.lines, self.openings) > MAX_PARTS:
            raise Unviewable(
                "limit_exceeded", f"It has more than {MAX_PARTS // 10**6} million lines, tags or brackets."
            )
