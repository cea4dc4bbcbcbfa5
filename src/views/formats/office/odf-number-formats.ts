import type { XmlElement } from "../../view";
import { attributesOf, charactersIn, countIn, elementsIn, localName, type Properties } from "./elements";

const MOST_DIGITS = 40;
const COLOURS: Readonly<Record<string, string>> = { "#ff0000": "red", "#0000ff": "blue", "#00ff00": "green" };
const DATE_LETTERS: Readonly<Record<string, string>> = { day: "d", month: "m", hours: "h", minutes: "m", seconds: "s" };

const times = (digit: string, count: string | undefined, otherwise = 0): string =>
  digit.repeat(Math.min(countIn(count, otherwise), MOST_DIGITS));

function digitsOf(given: Properties): string {
  const whole = times("0", given["min-integer-digits"]);
  const padded = whole.padStart(4, "#");
  const places = given["decimal-places"];
  const decimals = times("0", given["min-decimal-places"] ?? places).padEnd(times("#", places).length, "#");
  const grouped = given.grouping === "true" ? `${padded.slice(0, -3)},${padded.slice(-3)}` : whole || "#";
  return (
    grouped +
    (decimals && `.${decimals}`) +
    ",".repeat(times("0", `${given["display-factor"]?.length ?? 0}`).length / 3)
  );
}

function codeOfPart(part: XmlElement, style: XmlElement): string {
  const [name, given, text] = [localName(part.name), attributesOf(part), charactersIn(part)];
  const isLong = given.style === "long";
  const quoted = (words: string): string => `"${words.replaceAll('"', '"\\""')}"`;
  switch (name) {
    case "number": {
      const isGeneral = given["decimal-places"] === undefined && digitsOf(given) === "0";
      return (
        (isGeneral ? "General" : digitsOf(given)) +
        elementsIn(part)
          .map((each) => `[${attributesOf(each).position}]${quoted(charactersIn(each))}`)
          .join("")
      );
    }
    case "scientific-number":
      return `${digitsOf(given)}E+${times("0", given["min-exponent-digits"], 2)}`;
    case "fraction": {
      const below = given["denominator-value"] ?? times("?", given["min-denominator-digits"], 1);
      return `${given["min-integer-digits"] === undefined ? "" : "# "}${times("?", given["min-numerator-digits"], 1)}/${below}`;
    }
    case "text":
      return localName(style.name) === "percentage-style" ? text.split("%").map(quoted).join("%") : quoted(text);
    case "currency-symbol":
      return quoted(text);
    case "text-content":
      return "@";
    case "fill-character":
      return `*${text}`;
    case "year":
      return isLong ? "yyyy" : "yy";
    case "day-of-week":
      return isLong ? "dddd" : "ddd";
    case "am-pm":
      return "AM/PM";
    case "text-properties":
      return given.color ? `[${Object.hasOwn(COLOURS, given.color) ? COLOURS[given.color] : given.color}]` : "";
    case "map":
      return "";
    default: {
      if (!Object.hasOwn(DATE_LETTERS, name)) return `[${name}${isLong ? " long" : ""}]`;
      const letters = (DATE_LETTERS[name] ?? "").repeat((isLong ? 2 : 1) + (given.textual === "true" ? 2 : 0));
      const isElapsed = name === "hours" && attributesOf(style)["truncate-on-overflow"] === "false";
      const decimals = times("0", given["decimal-places"]);
      return (isElapsed ? `[${letters}]` : letters) + (decimals && `.${decimals}`);
    }
  }
}

function sectionOf(style: XmlElement): string {
  const { language = "en" } = attributesOf(style);
  return (
    (language === "en" ? "" : `[$-${language}]`) +
    elementsIn(style)
      .map((part) => codeOfPart(part, style))
      .join("")
  );
}

/** The conditions that a code implies when it has two, three or four sections. */
const IMPLIED = /^(?:>=0|>0 <0|>0 <0 =0|>=0 <0)$/;

/** A number style as the code that a person would type. `styleNamed` finds the styles of its other sections. */
export function codeOf(style: XmlElement, styleNamed: (name: string) => XmlElement | undefined): string {
  const maps = elementsIn(style, "map").slice(0, 3).map(attributesOf);
  const conditions = maps.map(({ condition = "" }) => condition.replace("value()", ""));
  const isImplied = IMPLIED.test(conditions.join(" "));
  const sections = maps.map((map, at) => {
    const applied = styleNamed(map["apply-style-name"] ?? "");
    return (isImplied ? "" : `[${conditions[at]}]`) + (applied ? sectionOf(applied) : "");
  });
  return [...sections, sectionOf(style)].join(";");
}
