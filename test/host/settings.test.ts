import { expect, test } from "bun:test";
import { parseSize, readSettings } from "../../src/host/settings";
import { scratchFolder } from "../support/scratch";

const read = (text: string) =>
  readSettings({ HOME: "/home/user", XDG_CONFIG_HOME: scratchFolder({ "rea/config.ini": text }) });

test.each([
  ["0", 0],
  ["1048576", 2 ** 20],
  ["64MiB", 2 ** 26],
  ["64 m", 2 ** 26],
  ["1.5GB", 1.5e9],
  ["", undefined],
  ["-1", undefined],
  ["1e3", undefined],
  ["99999999TiB", undefined],
])("the size %p is %p", (text, bytes) => {
  expect(parseSize(text)).toBe(bytes);
});

test("reads lists and limits from a file with a byte-order mark, CRLF and comments", () => {
  const lines = [
    "\ufeff# mine",
    "[capture]",
    "exclude = ~/C#/a;b  # work",
    'exclude = "My Videos"',
    "exclude = /srv",
    "max-entries = 5",
  ];
  expect(read([...lines, "[driver]", "blocked_application = KeePassXC", ""].join("\r\n"))).toMatchObject({
    excludes: ["/home/user/C#/a;b", "/home/user/My Videos", "/srv"],
    limits: { max_entries: 5 },
    blockedApplications: ["KeePassXC"],
  });
});

test("no file means no settings", () => {
  expect(readSettings({ HOME: scratchFolder() })).toMatchObject({ excludes: [], limits: {}, blockedApplications: [] });
});

test.each([
  ["[capture]\nexlude = a", 'no setting "[capture] exlude"'],
  ["exclude = a", 'no setting "exclude"'],
  ["[capture]\nexclude", "has no value"],
  ["[capture]\nmax_file_bytes = lots", 'max_file_bytes is "lots"'],
])("refuses %p", (text, cause) => {
  expect(() => read(text)).toThrow(cause);
});
