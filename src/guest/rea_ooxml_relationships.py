"""How the parts of a package refer to each other. It follows src/views/office/ooxml-relationships.ts."""

from typing import NamedTuple

from rea_office_budget import Budget, text_cost
from rea_office_elements import attributes_of, elements_in
from rea_office_package import Package


class Relationship(NamedTuple):
    # The last word of its type, such as `slide`.
    kind: str
    target: str
    is_external: bool


def entry_of(owner: str, target: str) -> str:
    """The entry that a relationship of `owner` leads to."""
    names = [] if target.startswith("/") else owner.split("/")[:-1]
    for name in target.split("/"):
        if name == "..":
            del names[-1:]
        elif name not in ("", "."):
            names.append(name)
    return "/".join(names)


def relationship_list_of(owner: str) -> str:
    folder, slash, name = owner.rpartition("/")
    return f"{folder}{slash}_rels/{name}.rels"


def relationships_of(parts: Package, owner: str, budget: Budget) -> dict[str, Relationship]:
    """By their ids. The package itself is the owner ""."""
    listed = elements_in(parts.root(relationship_list_of(owner)))
    budget.spend(len(listed) * text_cost(owner))
    relationships = {}
    for given in map(attributes_of, listed):
        target, is_external = given.get("Target", ""), given.get("TargetMode") == "External"
        kind = given.get("Type", "").rpartition("/")[2]
        target = target if is_external else entry_of(owner, target)
        relationships[given.get("Id", "")] = Relationship(kind, target, is_external)
    return relationships


def target_of_kind(relationships: dict[str, Relationship], kind: str) -> str:
    return next((each.target for each in relationships.values() if each.kind == kind), "")
