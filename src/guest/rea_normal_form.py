"""A view without what an `unchanged` check leaves out, and without spelling. It follows src/checks/normal-form.ts."""

from rea_comparing import Check, equal_values
from rea_office import RESOLVED_KEYS
from rea_pointer import parse_place
from rea_resolve import Step, find_all, joined_text
from rea_runs import merge_runs
from rea_values import Json, Verbatim, is_tagged

# Stands for no value at all, since None is JSON's null.
NOTHING = object()

# For each role that a node can play, the roles of those members that are content.
ROLES_BY_KEY = {
    "text": {"lines": "json"},
    "xml": {"root": "element"},
    "element": {"name": "json", "attributes": "attributes", "children": "children"},
    "keyfile": {"groups": "groups"},
    "dconf": {"groups": "groups"},
    "sqlite": {"tables": "tables", "schema": "group"},
    "table": {
        "columns": "json",
        "primary_key": "json",
        "definitions": "json",
        "checks": "json",
        "error": "json",
        "rows": "rows",
    },
    "zip": {"entries": "entries", **dict.fromkeys(RESOLVED_KEYS, "xml")},
}
# `untyped` is a value of a format that writes its numbers as text.
ROLES_OF_ANY_MEMBER = {
    "groups": "group",
    "group": "untyped",
    "attributes": "untyped",
    "tables": "table",
    "children": "element",
    "entries": "entry",
}
SETTINGS_ROLES = ("json", "attributes", "keyfile", "dconf", "groups", "group")
SHEETS_AND_SLIDES = ("sheet", "page", "slide")
SWITCH_WORDS = ("true", "false", "yes", "no", "on", "off")


class NormalList(list[Json]):
    unordered = False
    # The elements whose order is content even though each has a name of its own.
    sequences: tuple[str, ...] = ()
    # Kept, because a difference is looked for again at each level above it.
    fingerprint = ""
    # Everything in it was left out, so it equals its own absence.
    hollow = False


class NormalObject(dict[str, Json]):
    hollow = False
    # Set where the check has `new_keys`: the keys that are no damage if the seed lacks them, those of objects aside.
    harmless_keys: set[str] | None = None


def is_hollow(value: Json) -> bool:
    return getattr(value, "hollow", False)


class Marks:
    """What the places say about one node, and about the nodes below it."""

    def __init__(self) -> None:
        self.flags: set[str] = set()
        self.below: dict[Step, Marks] = {}

    def mark(self, path: tuple[Step, ...], flag: str) -> None:
        marks = self
        for step in path:
            marks.flags.add(f"leads_{flag}")
            marks = marks.below.setdefault(step, Marks())
        marks.flags.add(flag)


UNMARKED = Marks()


def marks_of(view: Json, check: Check, within: str) -> Marks:
    root = Marks()
    places = [(flag, place) for flag in ("except", "unordered", "as_text") for place in check.get(flag, [])]
    for flag, place in [*places, ("within", within)]:
        for path, _ in find_all(view, parse_place(place), 0):
            root.mark(path, flag)
    for place, usual in check.get("defaults", {}).items():
        for path, held in find_all(view, parse_place(place), 0):
            root.mark(path, "except" if equal_values(held, usual, {"tolerance": 0}) else "unusual")
    return root


def role_of_member(role: str, owner: Json, key: str) -> str | None:
    """None for a member that is bookkeeping or spelling."""
    if role in ROLES_BY_KEY:
        return ROLES_BY_KEY[role].get(key)
    if role == "attributes" and (key in ("xmlns", "xml:space") or key.startswith("xmlns:")):
        return None
    if role == "entry":
        has_view = owner["error"] is None and owner["format"] != "binary"
        return ({"view": owner["format"]} if has_view else {"sha256": "json"}).get(
            key, "json" if key == "name" else None
        )
    return ROLES_OF_ANY_MEMBER.get(role, "json")


def is_harmless(value: Json, marks: Marks, new_keys: str) -> bool:
    is_object = isinstance(value, dict) and not is_tagged(value)
    if new_keys == "any" or is_object or marks.flags & {"unusual", "leads_unusual"}:
        return False
    is_switch = isinstance(value, bool) or (isinstance(value, str) and value.lower() in SWITCH_WORDS)
    return new_keys == "none" or not (is_switch or (new_keys == "digits" and value in ("0", "1")))


def normal_array(members: list[Json], role: str, marks: Marks, partial: bool, new_keys: str | None) -> Json:
    member_role = ROLES_OF_ANY_MEMBER.get(role, "json")
    normal = [
        normal_node(each, member_role, marks.below.get(at, UNMARKED), not partial, new_keys)
        for at, each in enumerate(members)
    ]
    kept = [member for member in normal if member is not NOTHING]
    if partial and not kept:
        return NOTHING
    result = NormalList(merge_runs(kept) if role == "children" and not partial and len(kept) > 1 else kept)
    result.unordered = "unordered" in marks.flags or role in ("rows", "entries")
    result.hollow = bool(members) and not kept
    return result


def normal_object(record: dict[str, Json], role: str, marks: Marks, partial: bool, new_keys: str | None) -> Json:
    if role == "entry" and record["size"] == 0 and record["name"].endswith("/"):
        return NOTHING
    if role == "element" and "unordered" in marks.flags:
        marks.mark(("children",), "unordered")
    kept = {}
    for key, member in record.items():
        member_role = role_of_member(role, record, key)
        if member_role:
            normal = normal_node(member, member_role, marks.below.get(key, UNMARKED), not partial, new_keys)
            if normal is not NOTHING:
                kept[key] = normal
    if not kept and (partial or role == "group"):
        return NOTHING
    sections = kept.get("document", {}).get("root", {}).get("children") if role == "zip" else None
    if isinstance(sections, NormalList):
        sections.sequences = SHEETS_AND_SLIDES
    name = {"name": Verbatim(record["name"])} if partial and role in ("entry", "element") else {}
    if role != "element":
        result = NormalObject(kept | name)
        result.hollow = bool(record) and all(map(is_hollow, kept.values()))
        if new_keys and role in SETTINGS_ROLES and "unusual" not in marks.flags:
            result.harmless_keys = {
                key for key in kept if is_harmless(kept[key], marks.below.get(key, UNMARKED), new_keys)
            }
        return result
    element = {"name": "", "attributes": {}, "children": [], **kept, **name}
    return {"name": "", "attributes": {}, "children": [joined_text(element)]} if "as_text" in marks.flags else element


def normal_node(value: Json, role: str, marks: Marks, is_inside: bool, new_keys: str | None) -> Json:
    partial = not is_inside and "within" not in marks.flags
    if "except" in marks.flags or (partial and "leads_within" not in marks.flags):
        return NOTHING
    if isinstance(value, str):
        return Verbatim(value) if role == "json" else value
    if isinstance(value, list):
        return normal_array(value, role, marks, partial, new_keys)
    return (
        normal_object(value, role, marks, partial, new_keys)
        if isinstance(value, dict) and not is_tagged(value)
        else value
    )


def normal_form(format_name: str, view: Json, check: Check, within: str) -> Json:
    """Only the place `within` and the way to it are kept. Every place is resolved on the untouched view."""
    return normal_node(view, format_name, marks_of(view, check, within), False, check.get("new_keys"))
