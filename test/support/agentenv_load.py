"""Prints what the installed agentenv reads from each bundle, and what outside parsers read in its documents."""

import json
import sys
from pathlib import Path

import yaml
from agent_env.bundle.authoring import entry_files
from agent_env.bundle.parse import parse_bundle
from agent_env.bundle.resolve import build_step
from markdown_it import MarkdownIt


def markdown(text):
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(text)
    inline = [child for token in tokens for child in token.children or []]
    return {
        "kinds": sorted({token.type for token in [*tokens, *inline]}),
        "headings": sum(token.type == "heading_open" for token in tokens),
        "texts": [token.content for token in inline],
    }


def load(folder):
    bundle = parse_bundle(folder)
    entries = {}
    for entry in bundle.entries:
        facts = {"type": entry.type, "config": entry.config}
        if entry.kind.value == "tasks":
            facts["steps"] = [build_step(step).to_dict() for step in entry.config]
        elif entry.kind.value != "evals":
            facts["files"] = list(entry_files(bundle, entry))
        entries[f"{entry.kind.value}/{entry.name}"] = facts
    [skill] = folder.glob("envs/*/SKILL.md")
    _, front_matter, body = skill.read_text().split("---\n", 2)
    return {
        "description": bundle.description,
        "entries": entries,
        "readme": markdown((folder / "README.md").read_text()),
        "skill": {**markdown(body), "front_matter": yaml.safe_load(front_matter)},
    }


print(json.dumps([load(Path(folder)) for folder in sys.argv[1:]], default=str))
