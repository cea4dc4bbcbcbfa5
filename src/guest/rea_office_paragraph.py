"""A paragraph's text in runs. It follows src/views/office/paragraph.ts."""

from rea_office_budget import Budget, Properties
from rea_office_elements import departures, new_element
from rea_values import Json

# Text with its formatting, or an element that stands among the text.
Piece = tuple[Json, Properties]

ALIGNMENT_KEYS = ("text-align", "jc", "algn")
ALIGNMENT_SIDES = {"start": "left", "l": "left", "end": "right", "r": "right"}


def at_spaces(text: str) -> list[str]:
    """The spaces before the words of a text, the words, and the spaces after them."""
    rest = text.lstrip(" ")
    words = rest.rstrip(" ")
    return [part for part in (text[: len(text) - len(rest)], words, rest[len(words) :]) if part]


def with_spaces_settled(pieces: list[Piece], budget: Budget) -> list[Piece]:
    """A space shows no formatting, and a selection may take it in or not. It gets what the words around it share."""
    tokens: list[Piece] = []
    previous: Properties | None = None
    spaces: list[int] = []

    def settle(look: Properties) -> None:
        for at in spaces:
            tokens[at] = (tokens[at][0], budget.use(look))
        spaces.clear()

    for content, look in pieces:
        if not isinstance(content, str):
            tokens.append((content, look))
            continue
        for part in at_spaces(content):
            if part[0] == " ":
                spaces.append(len(tokens))
            else:
                if spaces:
                    before = look if previous is None else previous
                    settle({key: value for key, value in before.items() if look.get(key) == value})
                previous = budget.use(look)
            tokens.append((part, look))
    settle(previous or {})
    return tokens


def joined_pieces(pieces: list[Piece]) -> list[Json]:
    """Plain text as strings, and each longest stretch of like formatting as one `span`."""
    stretches: list[tuple[list[Json], Properties | None]] = []
    for content, look in pieces:
        is_text = isinstance(content, str)
        if is_text and stretches and stretches[-1][1] == look:
            stretches[-1][0].append(content)
        else:
            stretches.append(([content], look if is_text else None))
    return [
        parts[0] if shared is None else new_element("span", shared, ["".join(parts)]) if shared else "".join(parts)
        for parts, shared in stretches
    ]


def runs_of(pieces: list[Piece], budget: Budget) -> list[Json]:
    return joined_pieces(with_spaces_settled(pieces, budget))


def paragraph_departures(own: Properties, inherited: Properties) -> Properties:
    """As `departures`, for a paragraph, whose lines begin at the left unless it says otherwise."""
    spelled, usual = dict(own), {key: inherited.get(key, "") for key in own}
    for key in ALIGNMENT_KEYS:
        if key in own:
            spelled[key], usual[key] = (
                ALIGNMENT_SIDES.get(side, side) for side in (own[key], inherited.get(key, "left"))
            )
    return departures(spelled, usual)
