"""The `unchanged` check. It follows src/checks/unchanged.ts, but stops at the first difference."""

import re

from rea_comparing import Check, Obstacle, Outcome, Views, describe_file, require_known, tree_path_of
from rea_normal_form import normal_form
from rea_office import resolved_document
from rea_pointer import parse_place
from rea_pointer_checks import addresses_lines, addresses_resolved
from rea_resolve import matches_glob
from rea_same_content import first_difference
from rea_text import comment_lines, read_key_file, split_lines, text_view
from rea_values import Json
from rea_view_file import Document

DATABASE_LOG_SUFFIXES = ("-wal", "-journal")
DATABASE_COMPANION = re.compile(r"-(?:wal|shm|journal)\Z")


def matches_names(names: list[str], globs: list[str]) -> bool:
    # The counts of leading names that the globs so far can account for.
    reached = [0]
    for glob in globs:
        if glob == "**" and reached:
            reached = list(range(reached[0], len(names) + 1))
        else:
            reached = [at + 1 for at in reached if at < len(names) and matches_glob(names[at], glob.split("*"))]
    return bool(reached)


def guarded_names(check: Check, folder: str, paths: list[str]) -> list[str]:
    """Of the `paths` below `folder`, those that the check guards, relative to that folder."""
    globs = [tree_path_of(glob).split("/") for glob in check.get("except_files", [])]
    names = [path[len(folder) + 1 :] if folder else path for path in paths]
    return [name for name in names if not any(matches_names(name.split("/"), glob) for glob in globs)]


def empty_like(document: Document) -> Document:
    """What a file of this format holds before anything is put in it."""
    views: dict[str, Json] = {"text": text_view(""), "sqlite": {"tables": {}}, "zip": {"entries": []}}
    if document.format == "xml":
        views["xml"] = {"root": {"name": document.view["root"]["name"], "attributes": {}, "children": []}}
    views["json"] = [] if isinstance(document.view, list) else {}
    empty = Document(document.format, views.get(document.format, {"groups": {}}))
    empty.text = None if document.text is None else ""
    return empty


def has_view(document: Document) -> bool:
    return not document.error and document.format != "binary"


def is_past_limit(document: Document) -> bool:
    return document.error is not None and document.error["code"] == "limit_exceeded"


def overridden_lines(document: Document, form: Json) -> list[tuple[str, str, str]]:
    """The earlier values of the repeated keys that are compared. Some programs, such as systemd, use every value."""
    keys = read_key_file(split_lines(document.text or ""))
    groups = form.get("groups", {}) if isinstance(form, dict) else {}
    return sorted(line for line in (keys.overridden if keys else []) if line[1] in groups.get(line[0], {}))


def document_difference(check: Check, seed: Document, home: Document) -> str | None:
    if is_past_limit(seed):
        raise Obstacle("undecided", "the seed's file is past a limit, and cannot be compared")
    if seed.text == "" and has_view(home):
        seed = empty_like(home)
    places = [place for field in ("within", "except", "defaults") for place in check.get(field, [])]
    wants_lines = (
        seed.format == "text" or seed.error or any(addresses_lines(seed, parse_place(each)) for each in places)
    )
    if wants_lines and seed.text is not None and home.text is not None and not is_past_limit(home):
        format_name, views = "text", [text_view(seed.text), text_view(home.text)]
    elif not has_view(seed):
        return None if seed.content is not None and seed.content == home.content else "its bytes differ"
    elif home.error or home.format != seed.format:
        return home.error["message"] if home.error else f"it is now {describe_file(home)}"
    else:
        format_name, views = seed.format, [seed.view, home.view]
    for within in check.get("within", [""]):
        forms = [normal_form(format_name, view, check, within) for view in views]
        if difference := first_difference(*forms):
            return difference.strip()
        if format_name == "keyfile" and overridden_lines(seed, forms[0]) != overridden_lines(home, forms[1]):
            return "the earlier values of a repeated key differ"
    if format_name == "keyfile" and check.get("comments", "within" not in check):
        before, after = (sorted(comment_lines(document.text or "")) for document in (seed, home))
        return None if before == after else "its comment lines differ"
    return None


def compares_resolved(check: Check) -> bool:
    """Whether office files are compared by their resolved view."""
    fields = ("within", "except", "defaults", "unordered", "as_text")
    leads_there = any(addresses_resolved(parse_place(place)) for field in fields for place in check.get(field, []))
    return bool(check.get("resolved", leads_there))


def file_difference(check: Check, seed: Document | str, home: Document | str, may_appear: bool) -> str | None:
    require_known(home)
    require_known(seed)
    if compares_resolved(check):
        seed, home = (resolved_document(end) if isinstance(end, Document) else end for end in (seed, home))
    if isinstance(home, Document):
        if isinstance(seed, Document):
            return document_difference(check, seed, home)
        if seed == "absent" and has_view(home) and (may_appear or home.format == "dconf"):
            return document_difference(check, empty_like(home), home)
    return None if seed == home else f"it was {describe_file(seed)} and is now {describe_file(home)}"


def have_same_bytes(home: Views, home_path: str, seed: Views, seed_path: str) -> bool:
    """Whether two files are equal even unparsed: the same bytes, and no database log beside either."""
    ends = [(home.tree, home_path), (seed.tree, seed_path)]
    if any(tree.read(path + suffix).state != "absent" for tree, path in ends for suffix in DATABASE_LOG_SUFFIXES):
        return False
    reading = home.tree.read(home_path)
    return reading.state == "file" and reading == seed.tree.read(seed_path)


def folder_difference(check: Check, home: Views, home_path: str, seed: Views, seed_path: str) -> str | None:
    in_home, in_seed = home.tree.below(home_path), seed.tree.below(seed_path)
    names = {*guarded_names(check, home_path, in_home.paths), *guarded_names(check, seed_path, in_seed.paths)}
    incomplete = in_home.incomplete or in_seed.incomplete
    trouble = Obstacle("undecided", f"could not be listed: {incomplete}") if incomplete else None
    for name in sorted(names):
        home_file, seed_file = (f"{folder}/{name}" if folder else name for folder in (home_path, seed_path))
        # A database is read through its log, so the log's coming and going is no change of its own.
        base = DATABASE_COMPANION.search(name) and home.view(DATABASE_COMPANION.sub("", home_file))
        if (isinstance(base, Document) and base.format == "sqlite") or have_same_bytes(
            home, home_file, seed, seed_file
        ):
            continue
        try:
            if difference := file_difference(check, seed.view(seed_file), home.view(home_file), may_appear=False):
                return f"{home_file}: {difference}"
        except Obstacle as obstacle:
            trouble = trouble or Obstacle("undecided", f"{home_file}: {obstacle}")
    if trouble:
        raise trouble
    return None


def guard_difference(check: Check, home: Views, seed: Views) -> str | None:
    home_path, seed_path = tree_path_of(check["file"]), tree_path_of(check.get("from") or check["file"])
    if have_same_bytes(home, home_path, seed, seed_path):
        return None
    after, before = home.view(home_path), seed.view(seed_path)
    if after == "absent" and check.get("if_absent") == "pass":
        return None
    if "from" in check and before == "absent":
        raise Obstacle("undecided", f"the seed has no {check['from']} to compare with")
    if home_path == "" or all(end in ("directory", "absent") for end in (before, after)):
        return folder_difference(check, home, home_path, seed, seed_path)
    return file_difference(
        check, before, after, any(field in check for field in ("defaults", "within", "except", "new_keys"))
    )


def check_unchanged(check: Check, home: Views, seed: Views) -> Outcome:
    difference = guard_difference(check, home, seed)
    return Outcome("fail", difference) if difference else Outcome("pass", "no difference")
