"""What resolving one office file may cost. It spends exactly what src/views/office/budget.ts does."""

from rea_limits import MAX_DEPTH, MAX_PARTS, Unviewable, too_deep
from rea_values import Json

Properties = dict[str, str]

BYTES_PER_PART = 32
PARTS_PER_ELEMENT = 4


def text_cost(text: str) -> int:
    return (len(text) if text.isascii() else len(text.encode(errors="surrogatepass"))) // BYTES_PER_PART


def properties_cost(properties: Properties) -> int:
    return len(properties) + text_cost("".join([*properties, *properties.values()])) if properties else 0


def nodes_cost(nodes: list[Json]) -> int:
    cost = 0
    for node in nodes:
        if isinstance(node, str):
            cost += 1 + text_cost(node)
        else:
            cost += PARTS_PER_ELEMENT + properties_cost(node["attributes"]) + nodes_cost(node["children"])
    return cost


class Budget:
    """Whatever a file spells once and uses often is paid for at each use."""

    def __init__(self) -> None:
        self.spent = self.depth = 0

    def spend(self, cost: int) -> None:
        self.spent += cost
        if self.spent > MAX_PARTS:
            message = f"Its repeats and references resolve to more than {MAX_PARTS // 10**6} million parts."
            raise Unviewable("limit_exceeded", message)

    def use(self, properties: Properties) -> Properties:
        self.spend(properties_cost(properties))
        return properties

    def descend(self) -> None:
        """Each part is within the limit on nesting, but a chain of parts need not be."""
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise too_deep()

    def ascend(self) -> None:
        self.depth -= 1
