"""Whether two normal forms hold the same content. It follows src/checks/same-content.ts."""

import json
from collections import defaultdict

from rea_comparing import equal_scalars, show
from rea_normal_form import NOTHING, NormalList, is_hollow
from rea_values import Json, canonical_numeral, is_element, is_number, numeral_of, same_number, spell_number

# In order of preference. Fields are compared in lower case and without a namespace prefix.
IDENTITY_FIELDS = "uuid guid uid id key row+col row+column name href path full-path partname r"


def kind_of(member: Json) -> str:
    return member["name"] if is_element(member) else ""


def identity_of(record: Json, fields: list[str]) -> str | None:
    own = record["attributes"] if is_element(record) else record
    values = [spell_number(value) if is_number(value) else value for value in map(own.get, fields)]
    return "\0".join(values) if all(isinstance(value, str) for value in values) else None


def have_identities(records: list[Json]) -> bool:
    """Whether one of the usual fields is in every record, and no two records share its value."""
    names = sorted(records[0]["attributes"] if is_element(records[0]) else records[0], reverse=True)
    spelled = {name.split(":", 1)[-1].lower(): name for name in names}
    for wanted in (fields.split("+") for fields in IDENTITY_FIELDS.split()):
        if all(name in spelled for name in wanted):
            identities = {identity_of(record, [spelled[name] for name in wanted]) for record in records}
            if len(identities) == len(records) and None not in identities:
                return True
    return False


def split_by_order(members: list[Json]) -> tuple[list[Json], list[Json]]:
    """The members whose order is content, and the others. Amid text or paragraphs it always is."""
    if getattr(members, "unordered", False):
        return [], members
    if len(members) < 2 or not all(isinstance(member, dict) for member in members):
        return members, []
    by_kind = defaultdict(list)
    for member in members:
        by_kind[kind_of(member)].append(member)
    sequences = getattr(members, "sequences", ())
    identified = {kind for kind, records in by_kind.items() if kind not in sequences and have_identities(records)}
    if any(kind.rpartition(":")[2] == "p" for kind in by_kind.keys() - identified):
        return members, []
    ordered = [member for member in members if kind_of(member) not in identified]
    return ordered, [member for member in members if kind_of(member) in identified]


def fingerprint(value: Json) -> str:
    """Normal forms with equal fingerprints have the same content. Float noise can make the reverse untrue."""
    numeral = numeral_of(value)
    if numeral is not None:
        return canonical_numeral(numeral)
    if isinstance(value, list):
        if known := getattr(value, "fingerprint", ""):
            return known
        ordered, unordered = ([fingerprint(member) for member in part] for part in split_by_order(value))
        spelled = f"[{','.join(ordered)}|{','.join(sorted(unordered))}]"
        if isinstance(value, NormalList):
            value.fingerprint = spelled
        return spelled
    if isinstance(value, dict):
        return "{" + ",".join([f"{json.dumps(key)}:{fingerprint(value[key])}" for key in sorted(value)]) + "}"
    return json.dumps(value)


def unordered_difference(left: list[Json], right: list[Json]) -> str | None:
    # Members that have not moved need no fingerprint.
    moved, in_place = 0, None
    while moved < min(len(left), len(right)) and (in_place := first_difference(left[moved], right[moved])) is None:
        moved += 1
    waiting = defaultdict(list)
    for index in reversed(range(moved, len(right))):
        waiting[fingerprint(right[index])].append(index)
    mine = []
    for index in range(moved, len(left)):
        if equals := waiting[fingerprint(left[index])]:
            equals.pop()
        else:
            mine.append(index)
    theirs = sorted(index for indexes in waiting.values() for index in indexes)
    for index in mine:
        # The pair at `moved` has been compared already, and comparing it again would double the work at every level.
        candidates = (other for other in theirs if not index == other == moved)
        match = next((other for other in candidates if first_difference(left[index], right[other]) is None), None)
        if match is None:
            if in_place and index == moved and moved in theirs:
                return f"/*{in_place}"
            return f" no longer holds {show(left[index])}"
        theirs.remove(match)
    return f" now also holds {show(right[theirs[0]])}" if theirs else None


def array_difference(left: list[Json], right: list[Json]) -> str | None:
    (first, first_unordered), (second, second_unordered) = split_by_order(left), split_by_order(right)
    for index in range(max(len(first), len(second))):
        if index >= min(len(first), len(second)):
            return (
                f" no longer holds {show(first[index])}" if first[index:] else f" now also holds {show(second[index])}"
            )
        if difference := first_difference(first[index], second[index]):
            return f"/*{difference}"
    return unordered_difference(first_unordered, second_unordered) if first_unordered or second_unordered else None


def first_difference(left: Json, right: Json) -> str | None:
    """None for the same content. Otherwise the rough place of a difference, followed by words for it."""
    if left is right or equal_scalars(left, right) or same_number(left, right):
        return None
    harmless_keys = getattr(right, "harmless_keys", None)
    if left is NOTHING and harmless_keys is not None and not is_hollow(right):
        left = {}
    if left is NOTHING:
        return None if is_hollow(right) else f" was added: {show(right)}"
    if right is NOTHING:
        return None if is_hollow(left) else f" was removed: {show(left)}"
    if isinstance(left, list) and isinstance(right, list):
        return array_difference(left, right)
    if not isinstance(left, dict) or not isinstance(right, dict):
        return f" changed from {show(left)} to {show(right)}"
    for key in [*left, *(key for key in right if key not in left and key not in (harmless_keys or ()))]:
        if difference := first_difference(left.get(key, NOTHING), right.get(key, NOTHING)):
            return f"/{key}{difference}"
    return None
