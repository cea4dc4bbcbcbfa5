import { z } from "zod";
import type { Json } from "../../core/json";
import { FORMATS } from "../../views/formats/table";
import { PointerSyntaxError, parsePlace, parsePointer, parseSelector } from "../../views/pointer/syntax";

// What a check may say, and the records of what the checks leave open or hold.

/** A string that `parse` accepts. */
function syntax(parse: (text: string) => unknown) {
  return z.string().superRefine((text, context) => {
    try {
      parse(text);
    } catch (error) {
      if (!(error instanceof PointerSyntaxError)) throw error;
      context.addIssue({ code: "custom", message: error.message });
    }
  });
}

const relativePath = z
  .string()
  .min(1)
  .refine((path) => !/^(\/|~\/|\$HOME\/)/.test(path), "must be relative to the home, such as Documents/todo.txt")
  .refine((path) => !path.split("/").includes(".."), 'must not hold ".."')
  .refine((path) => !path.includes("\0"), "must not hold a NUL character");

// Not z.json() or z.record(), which copy what they accept and lose a key named __proto__ on the way.
const anyValue = z.unknown().refine((value) => value !== undefined, "is required") as z.ZodType<Json>;
function objectOf(key: z.ZodType<string>) {
  const members = z.unknown().superRefine((value, context) => {
    if (typeof value !== "object" || value === null || Array.isArray(value)) {
      return context.addIssue({ code: "custom", message: value === undefined ? "is required" : "must be an object" });
    }
    for (const name of Object.keys(value)) {
      const message = key.safeParse(name).error?.issues[0]?.message;
      if (message) context.addIssue({ code: "custom", message, path: [name] });
    }
  });
  return members.meta({ type: "object" }) as z.ZodType<Record<string, Json>>;
}

const flag = (description: string) => z.boolean().optional().describe(description);
const places = (description: string) => z.array(syntax(parsePlace)).optional().describe(description);
const line = z.string().refine((text) => !text.includes("\n"), "must be one line; list several lines separately");
const count = z.int().min(0).optional();

export const description = z.string().optional().describe("Free text for people.");
const label = {
  id: z.string().min(1).optional().describe("Names the check in results. Unique within the task."),
  description,
};
const onFile = {
  ...label,
  file: relativePath.describe("Relative to the home."),
  if_absent: z.enum(["pass", "fail"]).optional().describe("The verdict when the file does not exist. Default: fail."),
  as_stated: flag("Resolve an office file without what its styles give, as a task of format 1 does."),
};
const tolerance = z.number().min(0).optional().describe("Numerals compare by value, and may differ by this much.");
const normalize_whitespace = flag("Trim, and collapse each run of whitespace to one space.");
const ignore_case = flag("Compare in lower case.");
const onLines = { ...onFile, normalize_whitespace, ignore_case };
const SOURCES = ["ending", "windows"] as const;
const atPointer = {
  ...onFile,
  file: onFile.file.optional(),
  source: z
    .enum(SOURCES)
    .optional()
    .describe("In place of `file`: how the episode ended, or the windows that it left."),
  pointer: syntax(parsePointer).describe("RFC 6901, with selectors."),
  tolerance,
};
const onRows = { ...onFile, table: z.string(), tolerance };
const where = objectOf(z.string()).describe("Column to value.");
const bound = { equals: count, at_least: count, at_most: count };

function requireBound(check: Bound, context: z.RefinementCtx): void {
  const { equals, at_least, at_most } = check;
  const isRange = at_least !== undefined || at_most !== undefined;
  if ((equals !== undefined) === isRange) {
    context.addIssue({ code: "custom", message: 'needs one bound: "equals", or "at_least" or "at_most"' });
  } else if ((at_least ?? 0) > (at_most ?? Number.POSITIVE_INFINITY)) {
    context.addIssue({ code: "custom", message: '"at_least" is above "at_most", so it can never pass' });
  }
}

function requireOneSubject({ file, source }: { file?: string; source?: string }, context: z.RefinementCtx): void {
  if (file === undefined && source === undefined)
    context.addIssue({ code: "custom", message: "is required", path: ["file"] });
  if (file !== undefined && source !== undefined)
    context.addIssue({ code: "custom", message: 'takes "file" or "source", not both' });
}

/** A check tries each combination of them. */
export const MAX_OPTIONAL_NAMES = 6;

const pointer = syntax(parsePointer);
const optional = z.string().optional().describe("The changes of this name may be missing, all of them together.");
const before = pointer.describe("The member that follows. A last step of - is the end of the array.");

export const changesSchema = z.array(
  z.union([
    z.strictObject({ set: pointer, to: anyValue, optional }),
    z.strictObject({ remove: pointer, optional }),
    z.strictObject({ insert: z.array(anyValue), before, optional }),
    z.strictObject({ move: pointer, before, optional }),
  ]),
);

/** Its pointers lead into the seed's untouched view. */
export type Change = z.infer<typeof changesSchema>[number];

const comparison = {
  from: relativePath.optional().describe("The path in the seed to compare with. Default: `file`."),
  within: places("Only these places are compared."),
  except: places("These places are left out on both sides."),
  defaults: objectOf(syntax(parsePlace)).optional().describe("Place to value: left out where it holds that value."),
  unordered: places("Arrays whose order does not matter."),
  as_text: places("Elements that compare by their joined text alone."),
  as_number: places("Numerals here compare by value, however they are spelled."),
  new_keys: z
    .enum(["any", "digits", "switches", "preferences", "listed", "none"])
    .optional()
    .describe("Which keys that the seed lacks are damage. Default: any."),
  comments: flag("Whether the file's comments count. Default: true, unless `within` is given."),
};

const FILE_CHECKS = [
  z.strictObject({
    kind: z.literal("file_present"),
    ...onFile,
    starts_with: z
      .string()
      .regex(/^(?:[0-9a-f]{2})+$/, "must be bytes in lower-case hexadecimal")
      .optional()
      .describe("The content's first bytes, in hexadecimal."),
  }),
  z.strictObject({ kind: z.literal("file_absent"), ...onFile }),
  z
    .strictObject({
      kind: z.literal("lines_present"),
      ...onLines,
      lines: z.array(line).min(1),
      after: line.optional().describe("The lines come after this one."),
      before: line.optional().describe("The lines come before this one."),
      adjacent: flag("The lines are one block, directly after `after` and directly before `before`."),
      consecutive: flag("The lines are one block, in this order."),
    })
    .refine((check) => !check.adjacent || (check.after ?? check.before) !== undefined, {
      message: 'needs "after" or "before"',
      path: ["adjacent"],
    }),
  z.strictObject({ kind: z.literal("lines_absent"), ...onLines, lines: z.array(line).min(1) }),
  z
    .strictObject({
      kind: z.literal("line_count"),
      ...onLines,
      exact: line.optional().describe("Count the lines equal to this."),
      contains: line.optional().describe("Count the lines that hold this."),
      ...bound,
    })
    .refine(
      (check) => check.exact === undefined || check.contains === undefined,
      'takes "exact" or "contains", not both',
    )
    .superRefine(requireBound),
  z
    .strictObject({ kind: z.literal("value_equals"), ...atPointer, value: anyValue, ignore_case })
    .superRefine(requireOneSubject),
  z.strictObject({ kind: z.literal("value_absent"), ...atPointer }).superRefine(requireOneSubject),
  z
    .strictObject({
      kind: z.literal(["text_equals", "text_contains"]),
      ...atPointer,
      value: z.string(),
      normalize_whitespace,
      ignore_case,
      text_attribute: z.string().optional().describe("The attribute in which this format keeps the text of a run."),
      as_answer: flag(
        "With text_equals: case, spacing and a final full stop do not count, and numbers compare by value.",
      ),
    })
    .refine(({ kind, as_answer }) => !as_answer || kind === "text_equals", {
      message: "is for text_equals",
      path: ["as_answer"],
    })
    .superRefine(requireOneSubject),
  z
    .strictObject({
      kind: z.literal("member_count"),
      ...atPointer,
      pointer: syntax(parsePlace).describe("Leads to arrays or objects. May pass through * and **."),
      matching: syntax(parseSelector).optional().describe("Count only the members that this selector matches."),
      after: syntax(parseSelector).optional().describe("Count only after the first member that this matches."),
      before: syntax(parseSelector).optional().describe("Count only before the last member that this matches."),
      ...bound,
    })
    .superRefine(requireOneSubject)
    .superRefine(requireBound),
  z.strictObject({ kind: z.literal(["row_present", "row_absent"]), ...onRows, where }),
  z
    .strictObject({ kind: z.literal("row_count"), ...onRows, where: where.optional(), ...bound })
    .superRefine(requireBound),
  z.strictObject({
    kind: z.literal("unchanged"),
    ...onFile,
    file: relativePath.describe('A file or folder, relative to the home. "." is the home.'),
    ...comparison,
    except_files: z.array(z.string().min(1)).optional().describe("Globs, relative to the folder, that may differ."),
    files: z
      .enum(["all", "settings"])
      .optional()
      .describe("Which files of a folder are compared. With `settings`, one that the seed lacks counts as empty."),
    resolved: flag("Compare office files by their resolved view. Default: when a place leads into it."),
  }),
  z
    .strictObject({
      kind: z.literal("matches"),
      ...onFile,
      changes: z
        .union([changesSchema, z.string()])
        .optional()
        .describe("What makes the seed's view the wanted one. As a string: that list, gzipped and in base64."),
      format: z.enum(FORMATS).optional().describe("Of a new file. `text` compares any textual file by its lines."),
      sha256: z
        .string()
        .regex(/^[0-9a-f]{64}$/, "must be 64 hexadecimal digits")
        .optional()
        .describe("Of a file that has no view."),
      except_bytes: z
        .array(z.tuple([z.int().min(0), z.int().min(0)]))
        .optional()
        .describe("With `sha256`: ranges of offsets, each without its end, whose bytes count as zeros."),
      stored_as: z.string().optional().describe("A text's encoding and line ends, such as `utf-8 CRLF`."),
      ...comparison,
      ordered: places("Arrays whose order counts even though their members have ids or names."),
      anywhere: places("Members that may stand anywhere in their array, or under any key of their object."),
      patterns: objectOf(syntax(parsePlace))
        .optional()
        .describe("Place to text, in which * is any one word, number or id, and ** any stretch."),
      any_but: objectOf(syntax(parsePlace))
        .optional()
        .describe("Place to value: it must hold something, and not that value."),
      as_formula: places("Cells in which any formula passes that reads the same cells and has the same result."),
      derived: places("Left out while an optional change is not made, since they follow from several."),
    })
    .refine(
      ({ changes }) =>
        typeof changes === "string" ||
        new Set(changes?.flatMap(({ optional }) => optional ?? [])).size <= MAX_OPTIONAL_NAMES,
      { message: `may have up to ${MAX_OPTIONAL_NAMES} different names in "optional"`, path: ["changes"] },
    ),
] as const;

export interface Bound {
  equals?: number | undefined;
  at_least?: number | undefined;
  at_most?: number | undefined;
}

export type Source = (typeof SOURCES)[number];
type SingleCheck = z.infer<(typeof FILE_CHECKS)[number]>;
type Reading<Each, Subject> = Each extends unknown ? Omit<Each, "file" | "source"> & Subject : never;

export type FileCheck = Reading<SingleCheck, { file: string; source?: undefined }>;
/** A check at a pointer that reads a source in place of a file. */
export type SourceCheck = Reading<Extract<SingleCheck, { pointer: string }>, { file?: undefined; source: Source }>;

/** `any_of` passes when one of its checks does. `all_of` makes one alternative out of several checks. */
export interface GroupCheck {
  kind: "any_of" | "all_of";
  id?: string | undefined;
  description?: string | undefined;
  checks: Check[];
}

/** Counts the files that `file`, a glob, matches and that pass all its checks. These name the file by the same glob. */
export interface AnyFileCheck extends Omit<GroupCheck, "kind">, Bound {
  kind: "any_file";
  file: string;
}

export type Check = FileCheck | SourceCheck | GroupCheck | AnyFileCheck;

/** The checks that can have this kind, such as `CheckOf<"unchanged">`. */
export type CheckOf<Kind extends Check["kind"], Each = Exclude<Check, SourceCheck>> = Each extends { kind: infer Own }
  ? Kind extends Own
    ? Each
    : never
  : never;

const groupCheck = z.strictObject({
  kind: z.literal(["any_of", "all_of"]),
  ...label,
  get checks(): z.ZodType<Check[]> {
    return z.array(checkSchema).min(1);
  },
});

const anyFileCheck = z
  .strictObject({
    kind: z.literal("any_file"),
    ...label,
    file: relativePath
      .refine((glob) => /^[^*]*\*[^/]*$/.test(glob), "must hold a * in its last name, and only there")
      .describe("A glob. The checks inside name each matching file by this same text."),
    checks: z.lazy((): z.ZodType<Check[]> => z.array(checkSchema).min(1)),
    ...bound,
  })
  .superRefine((check, context) => {
    if ((check.equals ?? check.at_least ?? check.at_most) !== undefined) requireBound(check, context);
    if (!fileChecksOf(check.checks).some((inner) => inner.file === check.file)) {
      context.addIssue({ code: "custom", message: 'needs a check whose "file" is the same glob' });
    }
  });

export const CHECK_SCHEMAS = [...FILE_CHECKS, groupCheck, anyFileCheck] as const;

export const checkSchema = z.discriminatedUnion("kind", CHECK_SCHEMAS).meta({ id: "check" }) as z.ZodType<Check>;

export const freedSchema = z.strictObject({
  file: z.string().min(1).describe("A file, a folder or a glob, relative to the home."),
  places: places("Where in the file. Default: all of it."),
  only: z
    .enum(["order", "additions"])
    .optional()
    .describe("Just the position of what is there, or just what is new there. Default: anything about it."),
  by: z.enum(["choice", "prior", "format", "run"]).describe("What frees it. The audit tests `run` against the runs."),
  because: z.string().min(1).describe("Why, in plain words."),
});

export type Freed = z.infer<typeof freedSchema>;

export const heldSchema = z.strictObject({
  id: z.string().min(1).describe("Of the draft's choice."),
  description: z.string().min(1).describe("What a solution must do as the demonstration did."),
  file: z.string().min(1).describe("As the checks name it."),
  as: z.enum(["except", "anywhere", "unordered"]).describe("The field of `matches` that would leave it open."),
  places: z.array(syntax(parsePlace)).describe("What that field would list."),
});

export type Held = z.infer<typeof heldSchema>;

/** A task's checks, each with the id that its result has. */
export const withIds = (checks: readonly Check[]): (Check & { id: string })[] =>
  checks.map((check, index) => ({ ...check, id: check.id ?? `${check.kind}-${index + 1}` }));

export const isGroup = (check: Check): check is GroupCheck | AnyFileCheck => "checks" in check;

/** Every check that reads a file, those inside groups included. */
export function fileChecksOf(checks: readonly Check[]): FileCheck[] {
  return checks.flatMap((check) => (isGroup(check) ? fileChecksOf(check.checks) : check.source ? [] : [check]));
}

export function sourceChecksOf(checks: readonly Check[]): SourceCheck[] {
  return checks.flatMap((check) => (isGroup(check) ? sourceChecksOf(check.checks) : check.source ? [check] : []));
}

export function placesNamedBy(guard: Pick<CheckOf<"unchanged">, keyof typeof comparison>): string[] {
  const { within = [], except = [], defaults = {}, unordered = [], as_text = [], as_number = [] } = guard;
  return [...within, ...except, ...Object.keys(defaults), ...unordered, ...as_text, ...as_number];
}

/** A check's `file` as a file tree names it: no `.` or empty steps, and `""` for the home. */
export function treePathOf(file: string): string {
  return file
    .split("/")
    .filter((name) => name !== "" && name !== ".")
    .join("/");
}
