import { messageOf } from "../../core/errors";
import { type Format, type TypedView, Unviewable } from "../view";
import { readJsonDocument } from "./json";
import { readKeyFile } from "./keyfile";
import { textView } from "./text";
import { readXml } from "./xml";

const KEY_FILE_NAME = /(?:\.(?:ini|conf|cfg|desktop|directory|properties)|rc)$/i;
const XML_NAME = /\.(?:xml|svg)$/i;
const JSON_NAME = /\.json$/i;

/** What is known of a file so far, which still holds if a reader then gives up. */
export interface Findings {
  format: Format;
  notes: string[];
}

function asXml(text: string, name: string, findings: Findings): TypedView | undefined {
  findings.format = "xml";
  try {
    const view = readXml(text);
    if (view) return { format: "xml", view };
    findings.notes.push("Read as text: its DOCTYPE has an internal subset, and entities are never expanded.");
  } catch (error) {
    const meantAsXml = /^[ \t\r\n]*<\?xml/.test(text) || XML_NAME.test(name);
    if (meantAsXml || !(error instanceof Unviewable) || error.code !== "malformed") throw error;
    findings.notes.push(`Read as text. ${error.message}`);
  }
  return undefined;
}

/** Tells XML, JSON, key files and plain text apart. The name decides only where the content could be either. */
export function readTextual(text: string, name: string, findings: Findings): TypedView {
  const opening = /[^ \t\r\n]/.exec(text)?.[0];
  if (opening === "<") return asXml(text, name, findings) ?? { format: "text", view: textView(text) };

  let doubt: string | undefined;
  if (opening === "{" || opening === "[" || JSON_NAME.test(name)) {
    findings.format = "json";
    try {
      const { view, repeatsKey } = readJsonDocument(text);
      if (repeatsKey) findings.notes.push("An object repeats a key. The last value of a key counts.");
      return { format: "json", view };
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
      const reason = messageOf(error).replace("JSON Parse error: ", "").slice(0, 200);
      if (opening === "{" || JSON_NAME.test(name)) doubt = `it is not one JSON document (${reason})`;
    }
  }

  const view = textView(text);
  const keys = readKeyFile(view.lines);
  if ("strayAt" in keys) {
    if (KEY_FILE_NAME.test(name)) doubt ??= `line ${keys.strayAt} is neither a [group], a key=value nor a comment`;
  } else if (keys.unmistakable || KEY_FILE_NAME.test(name)) {
    const [repeat] = keys.overridden;
    if (repeat) findings.notes.push(`Line ${repeat.byLine} repeats a key. The last value of a key counts.`);
    return { format: "keyfile", view: keys.view };
  }
  if (doubt) findings.notes.push(`Read as text: ${doubt}.`);
  return { format: "text", view };
}
