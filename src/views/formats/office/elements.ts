import type { XmlElement, XmlNode } from "../../view";

export type Properties = Record<string, string>;

export const localName = (name: string): string => name.slice(name.indexOf(":") + 1);

export const element = (name: string, attributes: Properties = {}, children: XmlNode[] = []): XmlElement => ({
  name,
  attributes,
  children,
});

/** The child elements, or those of one local name. */
export const elementsIn = (parent: XmlElement | undefined, name?: string): XmlElement[] =>
  (parent?.children ?? []).filter(
    (child): child is XmlElement => typeof child !== "string" && (name === undefined || localName(child.name) === name),
  );

/** The first element down a path of local names. */
export const firstIn = (parent: XmlElement | undefined, ...names: string[]): XmlElement | undefined =>
  names.reduce((node, name) => elementsIn(node, name)[0], parent);

/** An element's attributes under their local names, without namespace declarations and `xml:` attributes. */
export function attributesOf(node: XmlElement | undefined): Properties {
  const own = Object.entries(node?.attributes ?? {}).filter(([name]) => !/^xml(?:ns)?(?::|$)/.test(name));
  return Object.fromEntries(own.map(([name, value]) => [localName(name), value]));
}

export const withoutKeys = (properties: Properties, keys: RegExp): Properties =>
  Object.fromEntries(Object.entries(properties).filter(([key]) => !keys.test(key)));

/** A whole number that an attribute holds. */
export const countIn = (text: string | undefined, otherwise: number): number =>
  text !== undefined && /^[0-9]{1,9}$/.test(text) ? Number(text) : otherwise;

/** The characters in an element, at any depth. */
export const charactersIn = (node: XmlNode | undefined): string =>
  typeof node === "string"
    ? node
    : (node?.children ?? []).reduce<string>((text, child) => text + charactersIn(child), "");

/** Whether there is text or a picture. */
export function holdsContent(nodes: readonly XmlNode[], budget: { spend(cost: number): void }): boolean {
  budget.spend(nodes.length);
  return nodes.some(
    (node) => typeof node === "string" || /^(?:image|pic)$/.test(node.name) || holdsContent(node.children, budget),
  );
}

/** As `push(...more)`, which overflows the stack when there are many. */
export function append<Item>(list: Item[], more: readonly Item[]): void {
  for (const item of more) list.push(item);
}

/** As spreading each in turn into one object. */
export const merged = (all: readonly Properties[]): Properties => Object.fromEntries(all.flatMap(Object.entries));

const NEUTRAL = /^(?:|none|normal|false|auto|transparent|general|baseline|noStrike|-?0(?:\.0{0,20})?(?:[a-z]{2}|%)?)$/;

/** The properties that change something. Switching bold on and off again leaves one that does not. */
export function departures(own: Properties, inherited: Properties = {}): Properties {
  const changes = ([key, value]: [string, string]): boolean => {
    const usual = Object.hasOwn(inherited, key) ? (inherited[key] ?? "") : "";
    return value !== usual && !(NEUTRAL.test(value) && NEUTRAL.test(usual));
  };
  return Object.fromEntries(Object.entries(own).filter(changes));
}

export const onlyKeys = (properties: Properties, keys: RegExp): Properties =>
  Object.fromEntries(Object.entries(properties).filter(([key]) => keys.test(key)));

export const prefixed = (prefix: string, properties: Properties): Properties =>
  Object.fromEntries(Object.entries(properties).map(([key, value]) => [prefix + key, value]));

export const isBare = ({ attributes, children }: XmlElement): boolean =>
  children.length === 0 && Object.keys(attributes).length === 0;

/** A text that is the same for equal properties, in whatever order they were written. */
export const signatureOf = (properties: Properties): string => JSON.stringify(Object.entries(properties).sort());

export const sortedBy = <Item>(items: readonly Item[], keyOf: (item: Item) => string): Item[] =>
  items
    .map((item) => ({ item, key: keyOf(item) }))
    .sort((left, right) => (left.key < right.key ? -1 : left.key > right.key ? 1 : 0))
    .map(({ item }) => item);

/** What takes the place of an element whose children are done. */
export type Rule = (node: XmlElement) => XmlElement | XmlNode[];

/** A tree with a rule applied below its root, from the leaves up. What `isFinal` accepts is not entered. */
export function rewritten(root: XmlElement, rule: Rule, isFinal?: (node: XmlElement) => boolean): XmlElement {
  const children: XmlNode[] = [];
  for (const child of root.children) {
    const result = typeof child === "string" || isFinal?.(child) ? child : rule(rewritten(child, rule, isFinal));
    if (Array.isArray(result)) append(children, result);
    else children.push(result);
  }
  const isSame = children.length === root.children.length && children.every((each, at) => each === root.children[at]);
  return isSame ? root : { ...root, children };
}

/** The elements of one local name at any depth, but not inside each other. */
export function descendantsOf(parent: XmlElement | undefined, name: string, found: XmlElement[] = []): XmlElement[] {
  for (const child of elementsIn(parent)) {
    if (localName(child.name) === name) found.push(child);
    else descendantsOf(child, name, found);
  }
  return found;
}

const parsedDefaults = new Map<string, Map<string, string>>();

/** Without the properties that have their default, which `key=value` words give. A switch is `true` or `false`. */
export function withoutDefaults(properties: Properties, defaults: string): Properties {
  const usual = parsedDefaults.getOrInsertComputed(
    defaults,
    () => new Map(defaults.split(" ").map((word) => word.split("=") as [string, string])),
  );
  const spelled = Object.entries(properties).map(([key, value]): [string, string] => {
    const isSwitch = /^(?:true|false)$/.test(usual.get(key) ?? "") && /^[01]$/.test(value);
    return [key, isSwitch ? String(value === "1") : value];
  });
  return Object.fromEntries(spelled.filter(([key, value]) => usual.get(key) !== value && usual.get(key) !== "*"));
}
