"""iCalendar and vCard as elements. It follows src/views/office/content-lines.ts."""

import re

from rea_office_elements import new_element
from rea_text import split_lines
from rea_values import Json

DEEPEST_COMPONENT = 20
STAMPS = ("DTSTAMP", "CREATED", "LAST-MODIFIED", "SEQUENCE", "REV", "PRODID")


def property_of(line: str) -> Json:
    """None for a line that is no property."""
    name = re.match(r"[A-Za-z0-9.-]+", line)
    if not name:
        return None
    found, at = new_element(name[0].upper()), name.end()
    parameters = found["attributes"]
    while line[at : at + 1] == ";":
        parameter = re.compile(r';([A-Za-z0-9-]+)(?:=((?:"[^"]*"|[^";:])*))?').match(line, at)
        if not parameter:
            return None
        key, value, at = parameter[1].upper(), (parameter[2] or "").replace('"', ""), parameter.end()
        parameters[key] = f"{parameters[key]},{value}" if key in parameters else value
    if line[at : at + 1] != ":":
        return None
    text = re.sub(r"\\([\\,;nN])", lambda escape: "\n" if escape[1] in "nN" else escape[1], line[at + 1 :])
    found["children"] = [text] if text else []
    return found


def resolve_content_lines(text: str) -> Json:
    """The components of a calendar or an address book, each with its `uid`. None for any other text."""
    if not re.match(r"(?ai)BEGIN:(?:VCALENDAR|VCARD)[\r\n]", text):
        return None
    opened = [new_element("records")]
    for line in filter(None, split_lines(re.sub(r"\r?\n[ \t]", "", text))):
        found, component = property_of(line), opened[-1]
        if not found or len(opened) > DEEPEST_COMPONENT:
            return None
        value = "".join(found["children"])
        if found["name"] in ("BEGIN", "END") and not re.fullmatch(r"[A-Za-z0-9-]+", value):
            return None
        if found["name"] == "BEGIN":
            opened.append(new_element(value.upper()))
        elif found["name"] == "END":
            if len(opened) == 1 or component["name"] != value.upper():
                return None
            opened.pop()
            component["children"].sort(key=lambda child: child["name"])
            opened[-1]["children"].append(component)
        elif found["name"] == "UID":
            component["attributes"]["uid"] = value
        elif found["name"] not in STAMPS:
            component["children"].append(found)
    return opened[0] if len(opened) == 1 else None
