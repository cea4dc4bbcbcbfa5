import { departures, onlyKeys, type Properties, withoutDefaults, withoutKeys } from "./elements";
import { familyOf } from "./theme";

const SIDES = ["top", "right", "bottom", "left"];
/** What LibreOffice writes where nothing was chosen, and the fine points of typesetting. `*` is any value. */
const DEFAULTS = [
  "color=#000000 use-window-font-color=* opacity=100% letter-kerning=* text-scale=100% font-charset=*",
  "text-underline-color=font-color text-overline-color=font-color text-line-through-type=single text-underline-type=single",
  "text-underline-mode=continuous text-overline-mode=continuous text-line-through-mode=continuous",
  "text-align=left line-height=100% orphans=2 widows=2 tab-stop-distance=* text-autospace=* punctuation-wrap=* line-break=*",
  "number-lines=* line-number=* font-independent-line-spacing=* snap-to-layout-grid=* writing-mode=lr-tb decimal-places=*",
  "vertical-justify=auto direction=ltr cell-protect=protected print-content=true display=true background-size=full background-image=",
].join(" ");

/** With shorthands spelled out, fonts by their family and colours in lower case. `faces` has each declared font's family. */
export function spelledLook(written: Properties, faces: ReadonlyMap<string, string>): Properties {
  const spelled = Object.entries(written).flatMap(([key, value]) => {
    if (/^(?:margin|padding|border)$/.test(key))
      return SIDES.filter((side) => !(`${key}-${side}` in written)).map((side) => [
        `${key}-${side}`,
        value.toLowerCase(),
      ]);
    if (key.startsWith("font-name")) return [[key, familyOf(faces.get(value) ?? value)]];
    if (/^font-family(?:-asian|-complex)?$/.test(key)) {
      const named = key.replace("family", "name");
      return named in written ? [] : [[named, familyOf(value)]];
    }
    if (key === "color" && !("use-window-font-color" in written))
      return [
        [key, value.toLowerCase()],
        ["use-window-font-color", "false"],
      ];
    if (key.startsWith("font-weight")) return [[key, value === "700" ? "bold" : value === "400" ? "normal" : value]];
    if (key === "text-align") return [[key, value === "start" ? "left" : value === "end" ? "right" : value]];
    if (key === "writing-mode") return [[key, value === "page" || value === "lr" ? "lr-tb" : value]];
    if (key === "text-position") return [[key, value === "0% 100%" ? "0%" : value]];
    return [[key, value.replace(/#[0-9A-Fa-f]{6}\b/g, (colour) => colour.toLowerCase())]];
  });
  return Object.fromEntries(spelled);
}

/** Properties over those that they inherit. A font's size may be a share of the inherited one. */
export function layered(under: Properties, over: Properties): Properties {
  const all = { ...under, ...over };
  for (const key of ["font-size", "font-size-asian", "font-size-complex"]) {
    const [, size, unit] = /^([0-9.]+)(pt|%)$/.exec(under[key] ?? "") ?? [];
    if (size && over[key]?.endsWith("%"))
      all[key] = `${Math.round((Number(size) * Number.parseFloat(over[key])) / 10) / 10}${unit}`;
  }
  return all;
}

/** The details of something that is switched off, by the property that switches it on. */
const DETAILS: readonly (readonly [details: RegExp, key: string, on: RegExp])[] = [
  [/^text-underline-/, "text-underline-style", /^(?!none$)./],
  [/^text-overline-/, "text-overline-style", /^(?!none$)./],
  [/^shadow-/, "shadow", /^(?!hidden$|none$)./],
  [/^stroke-|^marker-/, "stroke", /^(?!none$)/],
  [/^stroke-dash$/, "stroke", /^dash$/],
  [/^fill-color$/, "fill", /^(?:solid|hatch|)$/],
  [/^fill-gradient-name$|^gradient-step/, "fill", /^gradient$/],
  [/^fill-hatch/, "fill", /^hatch$/],
  [/^fill-image|^(?:repeat|tile-repeat-offset)$/, "fill", /^bitmap$/],
  [/^marker-start-/, "marker-start", /./],
  [/^marker-end-/, "marker-end", /./],
  [/^hyphenation-/, "hyphenate", /^true$/],
  [/^layout-grid-/, "layout-grid-mode", /^(?!none$)./],
  [/^color$/, "use-window-font-color", /^(?!true$)/],
];

/** What shows of all the properties that a thing has. */
export function shownLook(all: Properties): Properties {
  let seen = all;
  for (const [details, key, on] of DETAILS) if (!on.test(all[key] ?? "")) seen = withoutKeys(seen, details);
  if (seen.shadow === "hidden") seen = withoutKeys(seen, /^shadow$/);
  // For these, `none` is not what their absence means.
  return {
    ...departures(withoutDefaults(seen, DEFAULTS)),
    ...onlyKeys(seen, /^(?:stroke|fill|wrap)$/),
    ...(seen.orphans === "0" && { orphans: "0" }),
    ...(seen.widows === "0" && { widows: "0" }),
    ...(seen.display === "false" && { display: "false" }),
    ...(seen.display === "none" && { display: "none" }),
    ...(seen["cell-protect"] === "none" && { unlocked: "true" }),
  };
}
