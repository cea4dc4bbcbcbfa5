"""Reads the files of a folder by relative path."""

import errno
import os
import stat
from typing import NamedTuple

from rea_limits import MAX_FILE_BYTES

MAX_LINKS = 40
PATH_MAX = 4096
ABSENT_ERRNOS = (errno.ENOENT, errno.ENOTDIR, errno.ENAMETOOLONG)


class Reading(NamedTuple):
    # file, too_large, absent, unknown, directory, symlink, other
    state: str
    content: bytes = b""
    reason: str = ""


class FolderTree:
    """Reading changes nothing, never blocks on a FIFO and never follows a link out of the folder."""

    def __init__(self, folder: str) -> None:
        self.root = os.path.abspath(folder)

    def resolve(self, path: str) -> str | None:
        """None for a link that leaves the folder or loops."""
        pending = path.split("/")[::-1]
        current, links = self.root, 0
        while pending:
            name = pending.pop()
            if name == ".." and current == self.root:
                return None
            following = os.path.normpath(os.path.join(current, name))
            if following == self.root or not stat.S_ISLNK(os.lstat(following).st_mode):
                current = following
                continue
            target = os.readlink(following)
            links += 1
            is_inside = f"{target}/".startswith(os.path.join(self.root, ""))
            if links > MAX_LINKS or (os.path.isabs(target) and not is_inside):
                return None
            if os.path.isabs(target):
                current, target = self.root, target[len(self.root) :]
            pending.extend(target.split("/")[::-1])
        return current

    def read(self, path: str) -> Reading:
        try:
            resolved = self.resolve(path)
            if resolved is None:
                return Reading("symlink")
            mode = stat.S_IFDIR if resolved == self.root else os.lstat(resolved).st_mode
            if not stat.S_ISREG(mode):
                return Reading("directory" if stat.S_ISDIR(mode) else "other")
            with open(os.open(resolved, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb") as file:
                if os.fstat(file.fileno()).st_size > MAX_FILE_BYTES:
                    return Reading("too_large")
                return Reading("file", file.read())
        except OSError as error:
            # Something may well lie below a path that is too long to name, and must not pass for absent.
            if error.errno == errno.ENAMETOOLONG and len(os.fsencode(f"{self.root}/{path}")) >= PATH_MAX:
                return Reading("other")
            return Reading("absent") if error.errno in ABSENT_ERRNOS else Reading("unknown", reason=str(error))
