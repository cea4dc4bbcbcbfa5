import type { Json } from "../core/json";
import { isScalar } from "../views/tree/leaves";
import type { Path } from "../views/view";
import { canGo, forEachMember, type Role, shapeStep } from "./content";
import { coarseToFine, inTurn, Spread } from "./sampling";

/** A node at which a view can be altered. */
export interface Site {
  path: Path;
  node: Json;
  role: Role;
}

/** The sites of one zone of a view, with at most `most` of any one shape. */
export class Sites {
  readonly #byShape = new Map<string, Spread<Site>>();

  constructor(private readonly most: number) {}

  offer(shape: string, make: () => Site): void {
    this.#byShape.getOrInsertComputed(shape, () => new Spread(this.most)).offer(make);
  }

  get isWhole(): boolean {
    return this.#byShape.values().every(({ isWhole }) => isWhole);
  }

  /** Every shape comes once before any comes twice, so a field that no check holds is found early. Records come first. */
  [Symbol.iterator](): Generator<Site> {
    const holdsValues = ({ items }: Spread<Site>) => Number(isScalar(items[0]?.node));
    const shapes = [...this.#byShape.values()].sort((left, right) => holdsValues(left) - holdsValues(right));
    return inTurn(shapes.map(({ items }) => coarseToFine(items)));
  }
}

/** Offers each site of a view to the zone that `zoneOf` names. The path that it is given is valid only for the call. */
export function sortSites(view: Json, viewRole: Role, zoneOf: (path: Path) => Sites | undefined): void {
  const path: (string | number)[] = [];
  const visit = (node: Json, role: Role, shape: string): void => {
    if (canGo(role) || (role === "json" && isScalar(node)))
      zoneOf(path)?.offer(shape, () => ({ path: [...path], node, role }));
    forEachMember(node, role, (member, memberRole, step) => {
      path.push(step);
      visit(member, memberRole, shape + shapeStep(member, step));
      path.pop();
    });
  };
  visit(view, viewRole, "");
}
