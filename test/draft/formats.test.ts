import { expect, test } from "bun:test";
import { type Case, drafted, expectFair } from "../support/drafting";

const STOCK = "Item,Count,Shelf,Code,Note\nBolt,40,A,007,\nNut,12,B,1.10,loose\nWasher,9,A,310,\n";
const quoted = (table: string) => table.replace(/[^,\n]+/g, '"$&"').replaceAll("\n", "\r\n");
const semicolons = (table: string) => table.replaceAll(",", ";");
const [COUNTED, ADDED] = [STOCK.replace("12", "15"), `${STOCK}Hinge,6,C,415,brass\n`];
const SERVICE = "# Ports are registered.\nweb:\n  port: 80\n  hosts: [a, b]\ndb:\n  port: 5432\n";
const PAGE = "<!doctype html>\n<title>Choir</title>\n<p>We meet on Monday.<br>\n<p>Bring <b>tea</b>.\n";

test.each<[string, Case]>([
  [
    "a cell of a table",
    {
      prompt: "Set the count of Nut to 15.",
      file: "stock.csv",
      seed: STOCK,
      end: COUNTED,
      right: [quoted(COUNTED)],
      wrong: [
        STOCK.replace("40", "15"),
        COUNTED.replace("1.10", "1.1"),
        COUNTED.replace("007", "7"),
        semicolons(COUNTED),
      ],
    },
  ],
  [
    "a new row",
    {
      prompt: "Add 6 of the item Hinge to the stock.",
      file: "stock.csv",
      seed: STOCK,
      end: ADDED,
      right: [quoted(ADDED)],
      wrong: [
        ADDED.replace("Hinge,6", "6,Hinge"),
        ADDED.replace("Washer,9,A,310,\n", ""),
        `${ADDED}Hinge,6,C,415,brass\n`,
      ],
    },
  ],
  [
    "an exported table",
    {
      prompt: "Export the stock, with its Bolt, as stock.csv.",
      file: "stock.csv",
      seed: null,
      end: STOCK,
      right: [quoted(STOCK)],
      wrong: ["", "Bolt\n", COUNTED, ADDED, semicolons(STOCK), STOCK.replace("loose", "")],
    },
  ],
  [
    "a value in YAML",
    {
      prompt: "Change the web port to 8080.",
      file: "service.yaml",
      seed: SERVICE,
      end: SERVICE.replace("80", "8080"),
      right: [SERVICE.replace(" 80", "   8080").replace("[a, b]", "\n    - a\n    - b")],
      wrong: [
        SERVICE.replace("5432", "8080"),
        SERVICE.replace("  port: 80", " port: 8080"),
        SERVICE.replace("80", "8080").replace(/#.*/, ""),
      ],
    },
  ],
  [
    "a comment in YAML",
    {
      prompt: 'Add the comment "# Reviewed" at the end.',
      file: "service.yaml",
      seed: SERVICE,
      end: `${SERVICE}# Reviewed\n`,
      wrong: [`${SERVICE}# Other\n`],
    },
  ],
  [
    "a template that is no YAML",
    {
      prompt: "Change the port to 8080.",
      file: "chart.yaml",
      seed: "{{- if .on }}\nport: 80\n{{- end }}\n",
      end: "{{- if .on }}\nport: 8080\n{{- end }}\n",
      wrong: ["port: 8080\n"],
    },
  ],
  [
    "a new file of TOML",
    {
      prompt: "Write app.toml with the port 8080 and debugging on.",
      file: "app.toml",
      seed: null,
      end: "port = 8080\ndebug = true\n",
      right: ["debug=true\nport=8080"],
      wrong: [
        "port = 8080\n",
        "port = 8080\ndebug = true\nopen = true\n",
        "port = 8080\ndebug = false\n",
        "port = 8080\ndebug true\n",
      ],
    },
  ],
  [
    "a word of a page",
    {
      prompt: "Change the day from Monday to Friday.",
      file: "choir.html",
      seed: PAGE,
      end: PAGE.replace("Monday", "Friday"),
      wrong: [PAGE.replace("Monday", "Sunday"), PAGE.replace("Monday", "Friday").replace("<b>tea</b>", "tea")],
    },
  ],
  [
    "a new page",
    {
      prompt: "Write a page with the title Choir that says when we meet and what to bring.",
      file: "choir.html",
      seed: null,
      end: PAGE,
      wrong: ["<title>Choir</title>", PAGE.replace("Monday", "Sunday")],
    },
  ],
])("%s", (_, lesson) => expectFair(lesson));

const message = (id: string, status = "0001") =>
  `X-Mozilla-Status: ${status}\nMessage-ID: <${id}@example.org>\nFrom: desk@example.org\nSubject: About ${id}\n\nText of ${id}.\n`;

test("mail that is moved among hidden folders must leave one and reach the other", () => {
  const mbox = (...messages: string[]) => messages.map((each) => `From - Mon Mar 02 09:00:00 2026\n${each}\n`).join("");
  const folders = (inbox: string, garden: string) => ({
    ".config/app/Mail/Local/Inbox": inbox,
    ".config/app/Mail/Local/Garden": garden,
  });
  const [boats, seeds] = [message("boats"), message("seeds")];
  const draft = drafted({
    prompt: 'Move the message "About seeds" to Garden.',
    seed: folders(mbox(boats, seeds), ""),
    end: folders(mbox(boats, message("seeds", "0009")), mbox(seeds)),
  });
  const homes = [
    folders(mbox(boats), mbox(seeds)),
    folders(mbox(boats, seeds), mbox(seeds)),
    folders(mbox(boats), ""),
    folders("", mbox(seeds)),
  ];
  expect(homes.map(draft.verdictOn)).toEqual(["pass", "fail", "fail", "fail"]);
});

test("a flag in a Maildir is required of the message, whatever its file is called", () => {
  const at = (path: string) => `Documents/Inbox/${path}`;
  const [boats, seeds] = [at("cur/1772442000.M1P1.host:2,S"), at("new/1772442060.M2P1.host")];
  const filed = (flags: string, name = "1772442060.M2P1.host") => ({
    [seeds]: null,
    [at(`cur/${name}:2,${flags}`)]: message("seeds"),
  });
  const draft = drafted({
    prompt: 'Flag the message "About seeds".',
    seed: { [boats]: message("boats"), [seeds]: message("seeds") },
    end: filed("FS"),
  });
  const homes = [filed("FS", "1772449999.M7P3.host,U=2"), filed("S"), filed("FST"), { ...filed("FS"), [boats]: null }];
  expect(homes.map(draft.verdictOn), JSON.stringify(draft.checks)).toEqual(["pass", "fail", "fail", "fail"]);
});
