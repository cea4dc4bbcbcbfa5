"""The entries of an archive, and which of them the resolved document has not taken in."""

from rea_office_elements import elements_in, name_of, new_element
from rea_values import Json


class Package:
    def __init__(self, entries: list[Json]) -> None:
        self.entries = entries
        # Of two entries with one name, the last is read and the first stays.
        self.positions = {entry["name"]: at for at, entry in enumerate(entries)}
        self.left = dict(enumerate(entries))

    def rest(self) -> list[Json]:
        return list(self.left.values())

    def entry(self, name: str) -> Json:
        return self.entries[self.positions[name]] if name in self.positions else {}

    def root(self, name: str) -> Json:
        entry = self.entry(name)
        return entry["view"]["root"] if entry.get("format") == "xml" and entry["view"] else None

    def hash_of(self, name: str) -> str:
        return self.entry(name).get("sha256") or ""

    def leave_out(self, name: str) -> None:
        """An entry that is damaged stays, so that its damage is seen."""
        if name in self.positions and not self.entry(name)["error"]:
            self.left.pop(self.positions[name], None)

    def keep_only(self, name: str, child: str) -> None:
        """Empties the other children of an entry's root. Each keeps its place."""
        if root := self.root(name):
            children = [each if name_of(each) == child else new_element(each["name"]) for each in elements_in(root)]
            view = {"root": root | {"children": children}, "truncated": False}
            self.left[self.positions[name]] = self.entry(name) | {"view": view}
