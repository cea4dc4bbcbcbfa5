import type { Json } from "../../core/json";
import { type NumeralKind, numeralNamed } from "../numerals";
import { isElement, type Path, valueAt, type XmlElement } from "../view";

/** The first are the text of an office file's cell or paragraph. */
const HOLDS_TEXT = /^(?:text:(?:p|h|span|a)|(?:\w+:)?(?:t|text|title|string))$/;
/** A drawing and a page keep their numbers in attributes. What stands between their tags is for a reader. */
const SHOWS_ITS_TEXT = /^(?:\w+:)?(?:svg|html)$/;
const VALUE = /(?:^|[:-])val(?:ue)?$/i;
const TYPE = /(?:^|[:-])type$/i;

/** As `<property name="version" value="2.0"/>` and `<entry type="string">12</entry>` do. */
const declaresText = ({ attributes }: XmlElement): boolean =>
  numeralNamed(attributes.name ?? attributes.key) === "text" ||
  Object.entries(attributes).some(([key, type]) => TYPE.test(key) && /(?:^|:)string$/i.test(type));

/** XML has no types, so a numeral may be a number unless the markup around it says that it is text. */
export function numeralInXml(path: Path, view: Json): NumeralKind {
  if (path.at(-2) === "attributes") {
    const [owner, name] = [valueAt(view, path.slice(0, -2)), String(path.at(-1))];
    return VALUE.test(name) && isElement(owner) && declaresText(owner) ? "text" : numeralNamed(name);
  }
  if (SHOWS_ITS_TEXT.test(String(valueAt(view, ["root", "name"])))) return "text";
  const holder = valueAt(view, path.slice(0, Math.max(0, path.lastIndexOf("children"))));
  const around = [holder, valueAt(view, path)].filter(isElement);
  const isText = around.some((element) => HOLDS_TEXT.test(element.name) || declaresText(element));
  return isText ? "text" : numeralNamed(around.at(-1)?.name);
}
