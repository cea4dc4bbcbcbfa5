"""Trees of properties as dotted names. It follows src/views/office/ooxml-properties.ts."""

from rea_office_budget import Budget, Properties, text_cost
from rea_office_elements import attributes_of, elements_in, first_in, name_of, without_keys
from rea_values import Json

LONGEST_OOXML_STYLE_CHAIN = 20
# Editing sessions, proofing, serial numbers, and the twins of a property for other scripts.
OOXML_UNSEEN = (
    r"(?:^|\.)(?:rsid[A-Za-z]*|paraId|textId|lang|altLang|noProof|dirty|err|bCs|iCs|szCs|cs|ea|eastAsia|hint|extLst"
    r"|cNvPr\.id)(?:\.|$)"
)
SWITCH_SPELLINGS = {"on": "true", "off": "false"}


def is_on(value: str | None) -> bool:
    return value in ("1", "true")


def flatten_into(flat: dict[str, list[str]], node: Json, prefix: str, budget: Budget) -> None:
    attributes, children = attributes_of(node), elements_in(node)
    count = len(attributes) + len(children)
    budget.spend(count * text_cost(prefix))
    if prefix and count == 0 and not prefix.endswith(("Pr", "Lst")):
        flat.setdefault(prefix, []).append("true")
    above = f"{prefix}." if prefix else ""
    for name, value in attributes.items():
        flat.setdefault(prefix if name == "val" and prefix else above + name, []).append(
            SWITCH_SPELLINGS.get(value, value)
        )
    for child in children:
        flatten_into(flat, child, above + name_of(child), budget)


def flattened(node: Json, budget: Budget, prefix: str = "") -> Properties:
    flat: dict[str, list[str]] = {}
    if node:
        flatten_into(flat, node, prefix, budget)
    return without_keys({key: " ".join(values) for key, values in flat.items()}, OOXML_UNSEEN)


class ParagraphStyles:
    """What each paragraph style of a text document gives, through its parents and the document's defaults."""

    def __init__(self, styles: Json, budget: Budget) -> None:
        self.budget = budget
        described = [(attributes_of(style), style) for style in elements_in(styles, "style")]
        self.styles = {
            given.get("styleId", ""): style for given, style in described if given.get("type") == "paragraph"
        }
        self.known: dict[str, tuple[Properties, Properties]] = {}
        self.defaults = (
            flattened(first_in(styles, "docDefaults", "pPrDefault", "pPr"), budget),
            flattened(first_in(styles, "docDefaults", "rPrDefault", "rPr"), budget),
        )

    def inheritance(self, name: str, depth: int = 0) -> tuple[Properties, Properties]:
        """The properties of the paragraph, and of its text."""
        style = self.styles.get(name)
        if style and name not in self.known and depth <= LONGEST_OOXML_STYLE_CHAIN:
            # Set first, so that a style which is its own ancestor ends the chain.
            self.known[name] = self.defaults
            paragraph, text = self.inheritance(attributes_of(first_in(style, "basedOn")).get("val", ""), depth + 1)
            self.known[name] = (
                self.budget.use(paragraph | flattened(first_in(style, "pPr"), self.budget)),
                self.budget.use(text | flattened(first_in(style, "rPr"), self.budget)),
            )
        return self.known.get(name, self.defaults)
