import { afterEach, describe, expect, setSystemTime, test } from "bun:test";
import { join } from "node:path";
import { marshall, unmarshall } from "dbus-native/lib/message";
import * as fc from "fast-check";
import { scrollDistance } from "../../src/driver/acting/scroll-distance";
import { socketOf } from "../../src/driver/atspi/dbus";
import { decodeMessage, encodeCall, messageLength } from "../../src/driver/atspi/message";
import { ActionLog, readActionLog } from "../../src/driver/log/action-log";
import { ContextStore } from "../../src/driver/observing/contexts";
import { isBlocked } from "../../src/driver/targets/blocking";
import { parseChord } from "../../src/driver/x11/keysyms";
import { scratchFolder } from "../support/scratch";

const [CONTROL, SHIFT] = [0xffe3, 0xffe1];

describe("key names", () => {
  test.each([
    ["ctrl+s", [CONTROL, 0x73]],
    ["Control+Shift+S", [CONTROL, SHIFT, 0x73]],
    ["ctrl++", [CONTROL, 0x2b]],
    ["+", [0x2b]],
    ["S", [0x53]],
    ["Enter", [0xff0d]],
    ["Return", [0xff0d]],
    ["ArrowLeft", [0xff51]],
    ["PageDown", [0xff56]],
    ["Page_Down", [0xff56]],
    ["Backspace", [0xff08]],
    ["KeyQ", [0x71]],
    ["Digit7", [0x37]],
    ["NumpadEnter", [0xff8d]],
    ["f11", [0xffc8]],
    [" ", [0x20]],
    ["Space", [0x20]],
    ["adiaeresis", [0xe4]],
    ["Cyrillic_a", [0x1000430]],
    ["а", [0x1000430]],
    ["U+20AC", [0x10020ac]],
  ])("%p", (chord, keysyms) => expect(parseChord([chord])).toEqual(keysyms));

  test.each(["Retrun", "ctrl+", "constructor", "\u0007"])("%p is refused", (chord) => {
    expect(() => parseChord([chord])).toThrow("no key named");
  });
});

test("D-Bus messages agree with the library's encoder and decoder", () => {
  const name = fc.stringMatching(/^[a-z]{1,20}$/);
  const text = fc.string({ unit: "grapheme" }).filter((each) => !each.includes("\0"));
  const property = fc.property(name, name, text, fc.boolean(), (member, leaf, value, withBody) => {
    const content = withBody ? { signature: "si", body: [value, 7] } : {};
    const call = { destination: `:1.${leaf.length}`, path: `/${leaf}`, interface: `a.${leaf}`, member, ...content };
    expect(unmarshall(encodeCall(call, 9))).toMatchObject({ ...call, serial: 9, type: 1 });
    const reply = marshall({
      type: 3,
      serial: 1,
      replySerial: 9,
      sender: `a.${leaf}`,
      errorName: `e.${member}`,
      ...content,
    });
    const stream = Buffer.concat([Buffer.from(leaf), reply]);
    expect(messageLength(stream, leaf.length)).toBe(reply.length);
    expect(decodeMessage(stream, leaf.length)).toEqual({ serial: 9, error: `e.${member}`, body: content.body ?? [] });
  });
  fc.assert(property, { seed: 7 });
});

test.each([
  ["unix:path=/run/a%20b/bus,guid=1", "/run/a b/bus"],
  ["unix:abstract=/tmp/dbus-x,guid=1", "\0/tmp/dbus-x"],
  ["tcp:host=example.org,port=1;unix:guid=1,path=/b", "/b"],
  ["unixexec:path=/bin/true", undefined],
  ["unix:path=/100%", undefined],
])("the socket of %p", (address, socket) => expect(socketOf(address)).toBe(socket));

test.each([
  [["keepassxc"], [], true],
  [["chromium"], ["Vault - Bitwarden"], true],
  [["org.gnome.World.Secrets"], [], true],
  [["mousepad"], ["trade secrets.txt"], false],
  [["Homebank"], [], true],
])("blocking %p with titles %p", (names, titles, blocked) =>
  expect(isBlocked(names, titles, ["homebank"])).toBe(blocked),
);

describe("scroll distance", () => {
  const view = (top: number, line: (y: number) => number) => {
    const words = Uint32Array.from({ length: 200 * 100 }, (_, at) =>
      at % 200 < 60 ? at : line(top + Math.floor(at / 200)),
    );
    return { width: 200, height: 100, data: Buffer.from(words.buffer) };
  };
  test("is found beside a part that stands still", () => {
    expect(
      scrollDistance(
        view(40, (y) => y),
        view(63, (y) => y),
        true,
      ),
    ).toBe(23);
    expect(
      scrollDistance(
        view(40, (y) => y),
        view(10, (y) => y),
        true,
      ),
    ).toBe(-30);
  });
  test("is unknown when nothing moved, or everything looks alike", () => {
    expect(
      scrollDistance(
        view(0, (y) => y),
        view(0, (y) => y),
        true,
      ),
    ).toBeUndefined();
    expect(
      scrollDistance(
        view(0, (y) => y % 17),
        view(5, (y) => y % 17),
        true,
      ),
    ).toBeUndefined();
  });
});

describe("contexts", () => {
  afterEach(() => setSystemTime());
  test("last two minutes", () => {
    const store = new ContextStore();
    const { token } = store.issue({ fingerprints: [] });
    setSystemTime(Date.now() + 119_000);
    expect(store.find(token).token).toMatch(/^ctx_\w{32}$/);
    setSystemTime(Date.now() + 2000);
    expect(() => store.find(token)).toThrow("lasts 120 seconds");
  });
  test("the latest 32 are kept", () => {
    const store = new ContextStore();
    const tokens = Array.from({ length: 33 }, () => store.issue({ fingerprints: [] }).token);
    expect(() => store.find(tokens[0])).toThrow("unknown");
    expect(store.find(tokens[1]).token).toBe(tokens[1]);
  });
});

describe("action logs", () => {
  const good = '{"format_version":1,"operation":"pressKey","input":{"app":"a","key":"x"}}';
  const file = (log: string) => join(scratchFolder({ log }), "log");
  test("are read with a byte-order mark, CRLF and blank lines", () => {
    expect(readActionLog(file(`\ufeff${good}\r\n\r\n${good}`)).map(({ line }) => line)).toEqual([1, 3]);
  });
  test.each([
    [`${good}\n{"operation":`, "line 2"],
    ['{"format_version":3}', "action log format 3"],
    ['{"operation":"click","input":{"app":"a"}}', "line 1: target"],
    ['{"operation":"rm","input":{}}', "line 1: operation"],
    ["\n", "holds no actions"],
  ])("%p is refused", (log, message) => expect(() => readActionLog(file(log))).toThrow(message));
  test("are never added to another kind of file", () => {
    expect(() => new ActionLog(file("Dear diary"))).toThrow("not an action log");
  });
});
