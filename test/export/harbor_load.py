"""Loads task folders with Harbor's own model. Prints each task, and the keys of task.toml that the model ignores."""

import json
import sys
import warnings

import tomllib
from harbor.environments.gke import GKEEnvironment
from harbor.models.task.task import Task
from harbor.publisher.packager import Packager
from pydantic import BaseModel


def ignored_keys(written, model, place=""):
    if isinstance(model, list):
        for item, parsed in zip(written, model, strict=True):
            yield from ignored_keys(item, parsed, place)
    elif isinstance(model, BaseModel):
        for key, value in written.items():
            if key in type(model).model_fields:
                yield from ignored_keys(value, getattr(model, key), f"{place}{key}.")
            else:
                yield place + key


def gke_refusal(task):
    """The check that GKE's constructor makes, which itself needs a cluster's client."""
    gke = GKEEnvironment.__new__(GKEEnvironment)
    gke.environment_dir, gke._compose_mode = task.paths.environment_dir, False
    try:
        gke._validate_definition()
    except FileNotFoundError as error:
        return str(error)
    return None


def load(folder):
    task = Task(folder)
    written = tomllib.loads(task.paths.config_path.read_text())
    return {
        "valid": Task.is_valid_dir(folder),
        "instruction": task.instruction,
        "config": task.config.model_dump(mode="json"),
        "ignored_keys": list(ignored_keys(written, task.config)),
        "published": [str(path.relative_to(task.task_dir)) for path in Packager.collect_files(task.task_dir)],
        "gke_refusal": gke_refusal(task),
    }


warnings.simplefilter("error", DeprecationWarning)
print(json.dumps([load(folder) for folder in sys.argv[1:]]))
