"""Respells the home that a seed is shipped with. src/bundle/home-spelling.ts holds the same rule."""

import re

SHIPPED_HOME = "/home/user"

_NAME_ENDS = r"(?!\.?(?:[A-Za-z0-9_-]|[^\x00-\x7f]))"
_PATH_SO_FAR = re.compile(r"/[\w.-]+\Z", re.ASCII)
_FILE_URL_SO_FAR = re.compile(r"file://[\w.-]+\Z", re.ASCII)


def _stands_alone(match: re.Match[str]) -> bool:
    """Whether a home's path starts here, and is not the end of a longer one."""
    before = match.string[max(0, match.start() - 64) : match.start()]
    if match.group().rfind("/") == 0 and re.search(r"[\w.<-]\Z", before, re.ASCII):
        return False
    return not _PATH_SO_FAR.search(before) or bool(_FILE_URL_SO_FAR.search(before))


def _lossless(encoding: str) -> str:
    """The error handler that gives back exactly the bytes that it could not decode."""
    return "surrogateescape" if encoding == "utf-8" else "surrogatepass"


def respell_home(text: str, home: str) -> str:
    """Replaces the shipped home wherever it stands as a whole path, and not as part of a longer one."""
    return re.sub(SHIPPED_HOME + _NAME_ENDS, lambda match: home if _stands_alone(match) else match.group(), text)


def respell_home_in_bytes(content: bytes, home: str, encoding: str) -> bytes:
    return respell_home(content.decode(encoding, _lossless(encoding)), home).encode(encoding, _lossless(encoding))
