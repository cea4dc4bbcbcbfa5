const DECLARATION = /^\s*([a-z-]+)\s*:\s*([^"'()]*?)\s*$/;
/** Editors write these as they set a colour, and they are what holds without them. */
const OPAQUE = /^(?:fill-|stroke-)?opacity:1$/;

/** The `style` of an SVG or HTML element in one spelling. A value that is not plain declarations is left alone. */
export function plainStyle(style: string): string {
  if (!style.includes(":")) return style;
  const written = style.split(";").filter((each) => each.trim() !== "");
  const declarations = written.flatMap((each) => {
    const [, property, value] = DECLARATION.exec(each) ?? [];
    return property ? `${property}:${value?.replace(/#[\da-f]+\b/gi, (colour) => colour.toLowerCase())}` : [];
  });
  return declarations.length < written.length ? style : declarations.filter((each) => !OPAQUE.test(each)).join(";");
}
