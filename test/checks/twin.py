"""Answers a list of requests with the Python evaluator: {task, home, seed} with a result, {home, path} with a view."""

import json
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2] / "src/guest"))

from rea_comparing import Views  # noqa: E402
from rea_grade import grade_task  # noqa: E402
from rea_office import resolve_within  # noqa: E402
from rea_office_budget import Budget  # noqa: E402
from rea_trees import FolderTree  # noqa: E402
from rea_view_file import printed_view, view_file  # noqa: E402


def answer(request):
    home = FolderTree(request["home"])
    if "task" in request:
        return grade_task(request["task"], Views(home), Views(FolderTree(request["seed"])))
    if request.get("printed"):
        return printed_view(Path(request["home"]), request["path"])
    document = view_file(home, request["path"])
    if isinstance(document, str):
        return document
    if request.get("resolved"):
        budget = Budget()
        document = resolve_within(budget, document)
        return {"format": document.format, "view": document.view, "error": document.error, "spent": budget.spent}
    return {"format": document.format, "view": document.view, "error": document.error, "text": document.text}


print(json.dumps([answer(request) for request in json.load(sys.stdin)]))
