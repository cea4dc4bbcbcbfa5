"""Grades a home against a task. It gives the verdicts of src/checks/grade.ts."""

import math

from rea_comparing import (
    Check,
    Obstacle,
    Outcome,
    Views,
    describe_file,
    obstacle_of,
    outcome_of,
    require_known,
    tree_path_of,
)
from rea_line_checks import check_lines, check_rows
from rea_pointer_checks import check_member_count, check_pointer
from rea_resolve import matches_glob
from rea_unchanged import check_unchanged
from rea_values import Json

CHECKS_ON_DOCUMENTS = {
    **dict.fromkeys(("lines_present", "lines_absent", "line_count"), check_lines),
    **dict.fromkeys(("row_present", "row_absent", "row_count"), check_rows),
    **dict.fromkeys(("value_equals", "value_absent", "text_equals", "text_contains"), check_pointer),
    "member_count": check_member_count,
}
# The first of these verdicts that a group's checks have is the group's.
PRECEDENCE = {"all_of": ("fail", "undecided", "pass"), "any_of": ("pass", "undecided", "fail")}


def evaluate_check(check: Check, home: Views, seed: Views) -> Outcome:
    kind = check["kind"]
    if kind == "unchanged":
        return check_unchanged(check, home, seed)
    file = home.view(tree_path_of(check["file"]))
    require_known(file)
    if file == "absent" and check.get("if_absent") == "pass":
        return Outcome("pass", "no such file, which is allowed")
    if kind == "file_absent":
        return outcome_of(file == "absent", describe_file(file))
    if kind == "file_present" and "starts_with" not in check:
        return outcome_of(file == "directory" or not isinstance(file, str), describe_file(file))
    if isinstance(file, str):
        return Outcome("fail", describe_file(file))
    if file.error:
        raise obstacle_of(file.error)
    if kind == "file_present":
        start = (file.content or b"")[: len(check["starts_with"]) // 2].hex()
        return outcome_of(start == check["starts_with"], f"a file that starts with {start or 'nothing'}")
    return CHECKS_ON_DOCUMENTS[kind](check, file)


def grade_group(kind: str, checks: list[Check], prefix: str, home: Views, seed: Views) -> dict[str, Json]:
    results = [grade_check(check, f"{prefix}{index + 1}", home, seed) for index, check in enumerate(checks)]
    verdicts = {result["verdict"] for result in results}
    return {"verdict": min(verdicts, key=PRECEDENCE[kind].index), "checks": results}


def names_match(glob: str, path: str) -> bool:
    pattern = tree_path_of(glob)
    return path.count("/") == pattern.count("/") and matches_glob(path, pattern.split("*"))


def bound_to(check: Check, glob: str, path: str) -> Check:
    """The check with `path` wherever it names `glob`. An inner `any_file` binds its own."""
    if check.get("file") == glob:
        return check if "checks" in check else check | {"file": path}
    return (
        check | {"checks": [bound_to(inner, glob, path) for inner in check["checks"]]} if "checks" in check else check
    )


def grade_any_file(group: Check, home: Views, seed: Views) -> Outcome:
    """It is undecided only where the files that could not be read can change the answer."""
    glob = group["file"]
    listing = home.tree.below(tree_path_of(glob).rpartition("/")[0])
    verdicts = [
        grade_group("all_of", [bound_to(check, glob, path) for check in group["checks"]], "", home, seed)["verdict"]
        for path in listing.paths
        if names_match(glob, path)
    ]
    fewest = verdicts.count("pass")
    most = math.inf if listing.incomplete else fewest + verdicts.count("undecided")
    low: float = group.get("equals", group.get("at_least", 0 if "at_most" in group else 1)) or 0
    high = min(group.get("equals", math.inf), group.get("at_most", math.inf))
    verdict = "pass" if fewest >= low and most <= high else "fail" if most < low or fewest > high else "undecided"
    return Outcome(verdict, f"{fewest} of {len(verdicts)} files")


def grade_check(check: Check, position: str, home: Views, seed: Views) -> dict[str, Json]:
    """`expected` is not a field of the task language: rea words it at export, and it is only passed through here."""
    kind = check["kind"]
    result = {"id": check.get("id", f"{kind}-{position}"), "kind": kind}
    result |= {field: check[field] for field in ("description", "file", "expected") if field in check}
    if kind in PRECEDENCE:
        group = grade_group(kind, check["checks"], f"{position}.", home, seed)
        return result | group | {"found": "; ".join(f"{each['id']}: {each['found']}" for each in group["checks"])}
    if kind == "any_file":
        return result | grade_any_file(check, home, seed)._asdict()
    try:
        return result | evaluate_check(check, home, seed)._asdict()
    except Obstacle as obstacle:
        return result | obstacle.outcome._asdict()


def grade_task(task: Json, home: Views, seed: Views) -> dict[str, Json]:
    return {"task": task["name"], **grade_group("all_of", task["checks"], "", home, seed)}
