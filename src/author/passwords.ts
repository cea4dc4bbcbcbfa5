// A password that a recipe spells out is the author's to ship. One that comes from a variable or a terminal is not.

import { scryptSync } from "node:crypto";
import { existsSync, rmSync } from "node:fs";
import { failure, refusal } from "../core/errors";
import { isActionLog, type Script } from "../desktop/script";
import { readActionLog, writeActionLog } from "../driver/log/action-log";
import { PASSWORD_VARIABLE, type Passwords, passwordsAmong, passwordsIn, withPasswords } from "../driver/log/passwords";
import { missingField, type ReplayStep } from "../driver/log/step";
import { listed } from "../export/wording";
import { type FileTree, memoryTree } from "../host/file-tree";
import { folderTree } from "../host/folder-tree";
import { join } from "../host/path";
import { unescaped } from "../state/forgetting/mentions";
import { textsIn } from "../state/forgetting/settings-file";
import { RECIPE_FILE, type Recipe } from "./recipe";

export const isSpelledOut = (password: string, { passwords = [], prompt = "" }: Recipe): boolean =>
  password === "" || passwords.includes(password) || prompt.split(/\s+/).some((word) => bare(word) === bare(password));

/** Without the quotation marks and the punctuation of a sentence around it. */
const bare = (word: string): string => word.replace(/^["'“‘(`]+|["'”’)`.,;:]+$/g, "");

const stepsOf = (script: Script | undefined): ReplayStep[] =>
  script && isActionLog(script) ? readActionLog(script.path) : [];

/** What a build types into password fields. */
export class RecipePasswords {
  readonly lookUp: Passwords;
  /** Only those that the recipe spells out. */
  readonly shipped: Passwords;
  /** Those that must appear in nothing that the build writes. */
  readonly secrets: string[];

  /** Refuses when a password that the recipe's logs need is not given. `given` serves a recipe that lists none. */
  constructor(
    private readonly recipe: Recipe,
    given: Passwords = passwordsIn(process.env),
  ) {
    const inRecipe = (recipe.passwords ?? []).map((each) =>
      typeof each === "string" ? each : variable(each.variable, recipe),
    );
    const steps = stepsOf(recipe.demonstration);
    const inLog: Passwords = (number) => {
      const step = steps.find(({ password }) => password === number);
      return [step?.input[step.withheld?.[0] ?? ""]].find((value) => typeof value === "string");
    };
    const supplied = inRecipe.length > 0 ? passwordsAmong(inRecipe) : given;
    this.lookUp = (number) => inLog(number) ?? supplied(number);
    this.shipped = (number) => inLog(number) ?? [supplied(number)].find((each) => each && isSpelledOut(each, recipe));
    const used = new Set([...inRecipe, ...this.neededByLogs(inLog, supplied)]);
    this.secrets = [...used].filter((password) => !isSpelledOut(password, recipe));
  }

  private neededByLogs(inLog: Passwords, supplied: Passwords): string[] {
    const { demonstration, idle, rightSolutions, wrongSolutions } = this.recipe;
    return [demonstration, idle, ...rightSolutions, ...wrongSolutions].flatMap((script) =>
      stepsOf(script).flatMap((step) => {
        if (!step.password || !missingField(step) || inLog(step.password) !== undefined) return [];
        const password = supplied(step.password);
        if (password !== undefined) return password;
        const message = `Line ${step.line} of ${script?.path} went to a password field, and what was typed is not in the log.`;
        throw refusal(
          "password_missing",
          message,
          `Set ${PASSWORD_VARIABLE}. If it may be shipped, ${this.howToShip}.`,
        );
      }),
    );
  }

  private get howToShip(): string {
    return `add "passwords": ["…"] to ${join(this.recipe.folder, RECIPE_FILE)}`;
  }

  /** Changes when a password does. It is slow to compute, so that a build folder is of little help in guessing one. */
  digest(): string | undefined {
    const all = [...(this.recipe.passwords ?? []), ...this.secrets];
    return all.length > 0 ? scryptSync(JSON.stringify(all), this.recipe.name, 32).toString("hex") : undefined;
  }

  /**
   * Lets `capture` fill `places`, and completes its log. The task and the report are made from those, so if the application
   * stored a secret, or may have, they are removed.
   */
  async guarding(places: { output: string; folder: string; log: string }, capture: () => Promise<void>): Promise<void> {
    const home = join(places.folder, "home");
    try {
      await capture();
      const files = filesHolding(this.secrets, this.recipe.home, home).map((path) => `~/${path}`);
      const message = `The application stored the password in ${listed(files)}, so the task and the report would show it.`;
      if (files.length > 0) throw failure("password_stored", message, `Use a made-up password, and ${this.howToShip}.`);
    } catch (error) {
      if (this.secrets.length > 0)
        for (const path of [places.output, home]) rmSync(path, { recursive: true, force: true });
      throw error;
    }
    if (existsSync(places.log)) writeActionLog(places.log, withPasswords(readActionLog(places.log), this.shipped));
  }

  /** What a reader of the build has to know about the passwords of its log. */
  limitationsOf(log: string): string[] {
    const steps = existsSync(log) ? readActionLog(log) : [];
    const doubtful = steps.filter(({ maybePassword }) => maybePassword).map(({ line }) => String(line));
    const notShipped = `The demonstration types a password that is not shipped. An agent has to learn it from somewhere, and the log replays only with ${PASSWORD_VARIABLE} set. If it may be shipped, ${this.howToShip}.`;
    const unjudged = `Whether the log holds a password is unknown, since the application does not say which fields are for one. Before you share the bundle, read the text in solve.jsonl at line ${listed(doubtful)}.`;
    return [...(steps.some(missingField) ? [notShipped] : []), ...(doubtful.length > 0 ? [unjudged] : [])];
  }
}

function variable(name: string, { folder }: Recipe): string {
  const value = process.env[name];
  if (value !== undefined) return value;
  throw refusal(
    "password_missing",
    `${folder}/${RECIPE_FILE} takes a password from ${name}, which is not set.`,
    `Set ${name}.`,
  );
}

function spellingsOf(password: string): string[] {
  return [Buffer.from(password), Buffer.from(password, "utf16le"), Buffer.from(password, "utf16le").swap16()].flatMap(
    (bytes) => [
      bytes.toString(),
      bytes.toString("base64").replace(/=+$/, ""),
      bytes.toString("hex"),
      bytes.toString("hex").toUpperCase(),
    ],
  );
}

function timesIn(tree: FileTree, path: string, spellings: readonly string[]): number {
  const reading = tree.read(path);
  if (reading.state !== "file") return 0;
  const texts = [...textsIn(reading.bytes, path)].flatMap((part) => (part ? [part[0], unescaped(part[0])] : []));
  return texts.reduce((sum, text) => spellings.reduce((times, each) => times + text.split(each).length - 1, sum), 0);
}

/** The files of `home` that hold a password more often than they did at the start: plainly, escaped, packed or encoded. */
export function filesHolding(passwords: readonly string[], start: string | undefined, home: string): string[] {
  if (passwords.length === 0) return [];
  const [before, after] = [start ? folderTree(start) : memoryTree(new Map()), folderTree(home)];
  const spellings = passwords.flatMap(spellingsOf);
  return after.list("").paths.filter((path) => {
    const times = timesIn(after, path, spellings);
    return times > 0 && times > timesIn(before, path, spellings);
  });
}
