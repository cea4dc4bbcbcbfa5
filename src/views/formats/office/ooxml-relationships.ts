import { type Budget, textCost } from "./budget";
import { attributesOf, elementsIn } from "./elements";
import type { Package } from "./package";

export interface Relationship {
  /** The last word of its type, such as `slide`. */
  kind: string;
  target: string;
  isExternal: boolean;
}

/** The entry that a relationship of `owner` leads to. */
function entryOf(owner: string, target: string): string {
  const names = target.startsWith("/") ? [] : owner.split("/").slice(0, -1);
  for (const name of target.split("/")) {
    if (name === "..") names.pop();
    else if (name !== "" && name !== ".") names.push(name);
  }
  return names.join("/");
}

/** The entry that lists the relationships of a part. */
export function listOf(owner: string): string {
  const at = owner.lastIndexOf("/") + 1;
  return `${owner.slice(0, at)}_rels/${owner.slice(at)}.rels`;
}

/** By their ids. The package itself is the owner `""`. */
export function relationshipsOf(parts: Package, owner: string, budget: Budget): Map<string, Relationship> {
  const listed = elementsIn(parts.root(listOf(owner))).map(attributesOf);
  budget.spend(listed.length * textCost(owner));
  return new Map(
    listed.map(({ Id = "", Type = "", Target = "", TargetMode }) => {
      const [kind, isExternal] = [Type.slice(Type.lastIndexOf("/") + 1), TargetMode === "External"];
      return [Id, { kind, target: isExternal ? Target : parts.nameOf(entryOf(owner, Target)), isExternal }];
    }),
  );
}

export const targetOfKind = (relationships: Map<string, Relationship>, kind: string): string =>
  [...relationships.values()].find((each) => each.kind === kind)?.target ?? "";
