import { describe, expect, test } from "bun:test";
import { applicationSubtrees } from "../../src/capture-format/dconf-subtrees";
import { openCapture } from "../../src/capture-format/reader";
import { applicationStateOf } from "../../src/state/application-state";
import { compileDconf } from "../../src/state/dconf-database";
import { transientKind } from "../../src/state/transient";
import { sampleApplication } from "../support/application";
import { type CaptureSpec, recordedCapture } from "../support/recorded-capture";

const stateOf = (spec: CaptureSpec) => applicationStateOf(openCapture(recordedCapture(spec)));
const saved = (...paths: string[]) => ({ saved: Object.fromEntries(paths.map((path) => [path, "x"])) });

describe("roles", () => {
  const state = stateOf({
    arguments: ["Documents/a.txt", "Documents/books.db"],
    statePaths: ["Projects"],
    before: { "Projects/p.txt": "" },
    titles: ["*plan (2).txt - Notes", "budget - Notes", "config - Notes"],
    heldOpen: [".local/share/Vendor/store.bin", ".cache/fontconfig/a.cache-7"],
  });
  test.each([
    ["Documents/a.txt", "document", "selected"],
    ["Projects/deep/new.txt", "document", "selected"],
    ["Desktop/plan (2).txt", "document", "window_title"],
    ["Desktop/budget.xhb", "document", "window_title"],
    ["Desktop/an (2).txt", "unrelated", "no_link"],
    ["Desktop/Notes.txt", "unrelated", "no_link"],
    ["Documents/books.db-wal", "application_state", "database_log"],
    [".config/notes/config", "application_state", "state_directory"],
    [".config/notesrc", "application_state", "state_directory"],
    [".local/share/Vendor/store.bin", "application_state", "held_open"],
    [".config/Vendor/Notes.conf", "application_state", "named_after_application"],
    [".local/share/recently-used.xbel", "shared_desktop", "desktop_service"],
    [".local/share/Trash/files/plan (2).txt", "shared_desktop", "desktop_service"],
    [".cache/fontconfig/a.cache-7", "shared_desktop", "desktop_service"],
    [".config/dconf/user", "shared_desktop", "desktop_service"],
    [".bash_history", "unrelated", "no_link"],
  ])("%s is %s, because of %s", (path, role, code) => {
    const found = state.classify(path);
    expect([found.role, found.reasons[0].code]).toEqual([role, code]);
  });

  test("in a home captured whole, a new visible file is a document and a hidden one is the application's", () => {
    const whole = stateOf({ wholeHome: true });
    const roles = ["Notes/New.txt", ".config/odd/x", ".cache/x"].map((path) => whole.classify(path).role);
    expect(roles).toEqual(["document", "application_state", "shared_desktop"]);
  });
});

describe("transient files", () => {
  test.each([
    ["Documents/.~lock.stock.ods#", "lock"],
    ["Documents/~$report.docx", "lock"],
    ["Documents/books.gnucash.LCK", "lock"],
    ["Documents/books.db-shm", "lock"],
    [".config/libreoffice/4/.lock", "lock"],
    [".config/Code/SingletonLock", "lock"],
    [".config/Code/Local Storage/leveldb/LOCK", "lock"],
    [".config/geany/geany_socket_host__0", "socket"],
    [".config/Code/logs/1/main.txt", "log"],
    [".config/Code/Local Storage/leveldb/LOG.old", "log"],
    [".config/Code/GPUCache/data_0", "cache"],
    [".cache/zim/index.db-wal", "cache"],
    [".local/share/Trash/files/a.txt", "trash"],
    [".config/Code/Crashpad/settings.dat", "crash_recovery"],
    [".local/share/Mousepad/autosave-1", "crash_recovery"],
    ["Documents/.a.txt.swp", "crash_recovery"],
    ["Documents/cache/build.log", undefined],
    ["Projects/Cargo.lock", undefined],
    ["Documents/books.db-wal", undefined],
    [".config/notes/lock.db-journal", undefined],
    [".config/Code/Local Storage/leveldb/000003.log", undefined],
    [".config/notes/clock", undefined],
    [".config/notes/catalog", undefined],
    [".config/notes/cache_settings.ini", undefined],
  ])("%s: %s", (path, kind) => expect(transientKind(path)).toBe(kind));

  test("what the caller selected, or a title names, is not transient for its name", () => {
    const state = stateOf({
      arguments: [".logs/today.log"],
      statePaths: [".cache/work"],
      before: { ".cache/work/a": "" },
      titles: ["build.log - Notes"],
    });
    const paths = [".logs/today.log", ".cache/work/a", ".ci/build.log", ".cache/work/.~lock.a#"];
    expect(paths.map((path) => state.classify(path).transient)).toEqual([null, null, null, "lock"]);
  });
});

describe("owned paths", () => {
  const SQLITE = "SQLite format 3\0";
  test.each<[string, CaptureSpec, string[]]>([
    ["a state directory that holds no file is not owned", { before: { ".config/notes": { folder: 0o755 } } }, []],
    [
      "a settings file that the baseline lacks is owned",
      { checkpoints: saved(".config/notes/a/b") },
      [".config/notes"],
    ],
    [
      "a document's folder is owned, for its siblings",
      { arguments: ["Notes/book.zim"], checkpoints: saved("Notes/book.zim") },
      ["Notes"],
    ],
    ["a selected file that never came to be is owned", { arguments: ["Documents/new.txt"] }, ["Documents"]],
    ["nested folders collapse", { arguments: ["A/B/c.txt", "A/d.txt", "A-1/e.txt"] }, ["A", "A-1"]],
    [
      "a file directly in the home or a shared folder is owned as itself",
      { arguments: ["a.txt", ".local/share/b"], checkpoints: saved(".config/notesrc") },
      [".config/notesrc", ".local/share/b", "a.txt"],
    ],
    [
      "a database owned as itself brings its logs",
      { arguments: ["a.db"], before: { "a.db": SQLITE } },
      ["a.db", "a.db-journal", "a.db-wal"],
    ],
    [
      "a selected shared folder is never owned whole",
      { statePaths: [".config"], before: { ".config/x/y": "", ".config/z": "" } },
      [".config/x", ".config/z"],
    ],
    [
      "shared and unrelated changes are not owned",
      { checkpoints: saved(".local/share/recently-used.xbel", "Music/a") },
      [],
    ],
    [
      "a home captured whole owns all that it started with, and its new visible files",
      {
        wholeHome: true,
        before: {
          "A/B/c": "",
          Empty: { folder: 0o755 },
          ".config/gtk-3.0/settings.ini": "",
          ".config/dconf/user": compileDconf(""),
        },
        checkpoints: saved("New/d", ".local/share/recently-used.xbel"),
      },
      [".config/gtk-3.0", "A", "Empty", "New"],
    ],
    [
      "a symlinked state directory is owned in its home spelling",
      {
        stateDirectories: [[".config/notes", "dotfiles/notes"]],
        before: { ".config/notes": { link: "../dotfiles/notes" }, "dotfiles/notes/a": "" },
      },
      [".config/notes"],
    ],
    [
      "the innermost symlinked directory spells a file",
      {
        stateDirectories: [
          [".notes", "/srv/n"],
          [".config/notes", "/srv/n/config"],
        ],
        before: { "/srv/n/config/a": "" },
      },
      [".config/notes"],
    ],
    [
      "a home that is a link is spelled from its physical path",
      { physicalHome: "/data/ann", checkpoints: saved(".config/notes/a") },
      [".config/notes"],
    ],
  ])("%s", (_, spec, owned) => expect(stateOf(spec).ownedPaths).toEqual(owned));
});

describe("the application's dconf subtrees", () => {
  test.each([
    [["org.xfce.mousepad", "mousepad"], ["/org/xfce/mousepad/"]],
    [["gnome-calculator"], ["/org/gnome/calculator/"]],
    [["org.telegram.desktop", "desktop"], []],
    [["mouse-pad-pro"], []],
  ])("of %j are %j", (names, subtrees) => {
    const folders = [
      "/org/xfce/mousepad/preferences/view/",
      "/org/xfce/mousepad/state/",
      "/org/gnome/calculator/",
      "/org/gnome/desktop/interface/",
    ];
    expect(applicationSubtrees(folders, sampleApplication({ names }))).toEqual(subtrees);
  });
});

describe("the home at a checkpoint", () => {
  const state = stateOf({
    arguments: ["Documents/a.txt"],
    before: { "Documents/a.txt": "old", "Documents/b.txt": "not retained", "Documents/c.txt": "never seen" },
    checkpoints: { saved: { "Documents/a.txt": "new", "Documents/b.txt": "edited", "Documents/d.txt": "made" } },
  });
  const read = (checkpoint: number, path: string) => {
    const reading = state.homeAt(checkpoint).read(`Documents/${path}`);
    return reading.state === "file" ? Buffer.from(reading.bytes).toString() : reading.state;
  };
  test("tells absent from unknown", () => {
    const names = ["a.txt", "a.txt-wal", "b.txt", "b.txt-wal", "c.txt", "d.txt"];
    expect(names.map((name) => read(0, name))).toEqual(["old", "absent", "unknown", "unknown", "unknown", "absent"]);
    expect(names.map((name) => read(1, name))).toEqual(["new", "absent", "edited", "unknown", "unknown", "made"]);
  });
  test("says that a listing may be incomplete", () => {
    expect(state.homeAt(0).list("Documents")).toEqual({
      paths: ["Documents/a.txt", "Documents/b.txt"],
      incomplete: expect.any(String),
    });
    expect(state.homeAt(0).list(".config/notes")).toEqual({ paths: [] });
  });
});
