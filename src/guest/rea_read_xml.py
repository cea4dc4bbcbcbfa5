"""XML as a tree of {name, attributes, children}. Nothing is ever fetched, and no declared entity is expanded."""

import re
from collections.abc import Callable
from xml.parsers import expat

from rea_limits import MAX_DEPTH, Unviewable, too_deep
from rea_values import Json

XML_SPACE = " \t\r\n"
# In an ODF paragraph, a space between two runs is part of the sentence.
RUNNING_TEXT = frozenset(("text:p", "text:h", "text:span", "text:a"))
DOCTYPE_BODY = re.compile(r"""((?:[^"'\[>]|"[^"]*"|'[^']*')*)([\[>])""")
STANDALONE = re.compile(r"""<\?xml[^>]*standalone\s*=\s*["']yes""")
NAME_START = (
    "\xc0-\xd6\xd8-\xf6\xf8-\u02ff\u0370-\u037d\u037f-\u1fff\u200c\u200d\u2070-\u218f\u2c00-\u2fef\u3001-\ud7ff"
    "\uf900-\ufdcf\ufdf0-\ufffd\U00010000-\U000effff"
)
NAME_REST = "\xb7\u0300-\u036f\u203f\u2040"
OPAQUE_MARKUP = r"<!\[CDATA\[.*?\]\]>|<!--.*?-->|<\?.*?\?>"
XML_NAME = f"[:A-Z_a-z{NAME_START}][-.0-9:A-Z_a-z{NAME_START}{NAME_REST}]*"
UNDECLARED_ENTITY = rf"(?s)({OPAQUE_MARKUP})|&(?!(?:amp|lt|gt|apos|quot);)(?={XML_NAME};)"


def find_doctype(text: str) -> tuple[str, bool] | None:
    """What the DOCTYPE declares, and whether it has an internal subset."""
    at = text.find("<")
    while at >= 0 and not text.startswith("<!DOCTYPE", at):
        if not text.startswith(("<?", "<!--"), at):
            return None
        end = text.find("?>", at + 2) if text[at + 1] == "?" else text.find("-->", at + 4)
        at = -1 if end < 0 else text.find("<", end)
    body = DOCTYPE_BODY.match(text, at + len("<!DOCTYPE")) if at >= 0 else None
    return (" ".join(re.findall(r"[^ \t\r\n]+", body[1])), body[2] == "[") if body else None


def parse_elements(text: str, restore: Callable[[str], str] | None = None) -> Json:
    top: list[Json] = []
    stack: list[tuple[str, list[Json], bool]] = [("", top, False)]
    pieces: list[str] = []

    def flush() -> None:
        joined = "".join(pieces)
        pieces.clear()
        stack[-1][1].append(restore(joined) if restore else joined)

    def start(name: str, attributes: dict[str, str]) -> None:
        if len(stack) > MAX_DEPTH:
            raise too_deep()
        if pieces:
            flush()
        if restore:
            name, attributes = restore(name), {restore(key): restore(value) for key, value in attributes.items()}
        _, siblings, preserved_above = stack[-1]
        children: list[Json] = []
        siblings.append({"name": name, "attributes": attributes, "children": children})
        space = attributes.get("xml:space")
        stack.append((name, children, space == "preserve" or (preserved_above and space != "default")))

    def end(_: str) -> None:
        if pieces:
            flush()
        name, children, preserved = stack.pop()
        if len(children) < 2 or preserved or name in RUNNING_TEXT:
            return
        if not any(isinstance(child, str) and child.strip(XML_SPACE) for child in children):
            children[:] = [child for child in children if not isinstance(child, str)]

    parser = expat.ParserCreate("utf-8")
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler, parser.CharacterDataHandler = start, end, pieces.append
    parser.Parse(text.encode(), True)
    return top[0]


def parse_with_modern_names(text: str) -> Json:
    """expat knows only the letters of Unicode 2. The others cross it spelled out, behind a letter that it knows."""
    marker = "Q"
    while marker in text:
        marker += "x"
    spelled = re.sub(
        f"([{NAME_START}])|[{NAME_REST}]",
        lambda match: ("\xc0" if match[1] else "\xb7") + f"{marker}{ord(match[0]):06x}",
        text,
    )
    spelling = re.compile(f"[\xc0\xb7]{marker}([0-9a-f]{{6}})")
    return parse_elements(spelled, lambda part: spelling.sub(lambda match: chr(int(match[1], 16)), part))


def read_xml(text: str) -> Json:
    """None for a document with an internal subset."""
    declared, has_subset = find_doctype(text) or (None, False)
    if has_subset:
        return None
    if declared and re.match(r"\S+ (?:SYSTEM|PUBLIC) ", declared) and not STANDALONE.match(text):
        # The DTD may declare any entity, so a reference to one stays as it is written.
        text = re.sub(UNDECLARED_ENTITY, lambda match: match[1] or "&amp;", text)
    try:
        try:
            root = parse_elements(text)
        except expat.ExpatError:
            if text.isascii():
                raise
            root = parse_with_modern_names(text)
    except expat.ExpatError as error:
        raise Unviewable("malformed", f"It is not well-formed XML: {error}.") from None
    return {"root": root, "truncated": False} | ({} if declared is None else {"doctype": declared})
