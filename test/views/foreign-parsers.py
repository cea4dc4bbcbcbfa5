"""Prints what expat or GLib makes of each file named on standard input, as one JSON line per file."""

import json
import sys
from xml.parsers import expat


def without_layout(element, preserved):
    space = element["attributes"].get("xml:space")
    preserved = space == "preserve" or (preserved and space != "default")
    children = element["children"]
    elements = [child for child in children if not isinstance(child, str)]
    text = "".join(child for child in children if isinstance(child, str))
    running = element["name"] in ("text:p", "text:h", "text:span", "text:a")
    if elements and not preserved and not running and not text.strip(" \t\r\n"):
        element["children"] = elements
    for child in elements:
        without_layout(child, preserved)
    return element


def read_xml(path):
    stack = [{"children": []}]
    subsets = []

    def start(name, attributes):
        stack.append({"name": name, "attributes": attributes, "children": []})
        stack[-2]["children"].append(stack[-1])

    def text(data):
        children = stack[-1]["children"]
        children.append(children.pop() + data if children and isinstance(children[-1], str) else data)

    with open(path, "rb") as file:
        # Python takes this common misspelling for an encoding of single bytes.
        is_misspelt = b'encoding="utf8"' in file.read(100).lower()
    parser = expat.ParserCreate("utf-8" if is_misspelt else None)
    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _: stack.pop()
    parser.CharacterDataHandler = text
    parser.SkippedEntityHandler = lambda name, _: text(f"&{name};")
    parser.StartDoctypeDeclHandler = lambda *declared: subsets.append(declared[-1])
    try:
        with open(path, "rb") as file:
            parser.ParseFile(file)
    except expat.ExpatError:
        return None
    return None if any(subsets) else without_layout(stack[0]["children"][0], False)


def read_key_file(path):
    from gi.repository import GLib

    file = GLib.KeyFile()
    try:
        file.load_from_file(path, GLib.KeyFileFlags.KEEP_TRANSLATIONS)
    except GLib.Error:
        return None
    return {name: {key: file.get_value(name, key) for key in file.get_keys(name)[0]} for name in file.get_groups()[0]}


read = {"xml": read_xml, "keyfile": read_key_file}[sys.argv[1]]
for line in sys.stdin.read().splitlines():
    print(json.dumps(read(line)))
