import type { Json } from "../../core/json";
import { readableJson } from "../formats/table";
import { isElement, type XmlElement, type XmlNode } from "../view";

/** A tag's name and attributes, without the brackets. */
export function tagOf({ name, attributes }: XmlElement): string {
  return [name, ...Object.entries(attributes).map(([key, value]) => `${key}=${readableJson(value)}`)].join(" ");
}

function markup(node: XmlNode): string {
  if (typeof node === "string") return node;
  return node.children.length === 0
    ? `<${tagOf(node)}/>`
    : `<${tagOf(node)}>${node.children.map(markup).join("")}</${node.name}>`;
}

/** A value on one line: an element as markup, and anything else as JSON. Not yet printable. */
export function spell(value: Json): string {
  if (typeof value === "object" && value !== null && "$number" in value) return String(value.$number);
  return isElement(value) && value.children.every((child) => typeof child === "string" || isElement(child))
    ? markup(value)
    : readableJson(value);
}
