import { expect, test } from "bun:test";
import { xmlText } from "../../src/core/xml-text";

test("attributes, repeated elements and empty ones are written as XML has them", () => {
  const document = { menu: { "@label": "", "@shown": "true", item: ["a", "b"], separator: "" } };
  expect(xmlText(document)).toBe('<menu label="" shown="true"><item>a</item><item>b</item><separator/></menu>\n');
});

test("markup in a value stays text", () => {
  const [text, escaped] = ['<b a="1">&amp;', "&lt;b a=&quot;1&quot;&gt;&amp;amp;"];
  expect(xmlText({ a: { "@title": text, b: text } })).toBe(`<a title="${escaped}"><b>${escaped}</b></a>\n`);
});
