import { auditViews } from "../audit/audit-task";
import type { Audit } from "../audit/schema";
import { servedFrom, servedViews } from "../bundle/served-home";
import { openCapture } from "../capture-format/reader";
import { parseTask } from "../checks/task/file";
import { PLACEHOLDER_PROMPT, TASK_FORMAT_VERSION, type Task, taskSchema } from "../checks/task/schema";
import { refusal } from "../core/errors";
import { createEvidence, type Evidence } from "../core/evidence";
import type { FileTree } from "../host/file-tree";
import { applicationStateOf } from "../state/application-state";
import { homeBeforeQuit } from "../state/before-quit";
import { checkpointSpan } from "../state/checkpoint-span";
import { environmentTree } from "../state/environment-tree";
import { exampleHome, sceneOf, unownedNotes } from "./capture-scene";
import type { Choice } from "./choices";
import { draftChecks, type Lessons } from "./draft-checks";
import { type Note, note } from "./notes";
import type { Scene } from "./scene";
import { Typed, valuesStatedIn } from "./values/typed";

/** A home as a tree, or as the command line names it: a folder, a capture or a checkpoint. */
type Home = FileTree | string;

export interface DraftRequest extends Pick<Scene, "hasOtherGoal" | "omitsEveryGroup"> {
  capture: string;
  /** Files that the caller knows to be no part of the task. */
  isLeftOut?(path: string): boolean;
  prompt?: string | undefined;
  name?: string | undefined;
  seedCheckpoint?: string | undefined;
  endCheckpoint?: string | undefined;
  /** These three are as in `Probes`. */
  idles?: readonly Home[] | undefined;
  replays?: readonly Home[] | undefined;
  omits?: readonly Home[] | undefined;
  /** The texts that the demonstration typed or pasted, one for each field or stretch of typing. */
  typed?: readonly string[] | undefined;
  /** Ids of choices, or `kind:KIND`. */
  free?: readonly string[] | undefined;
  hold?: readonly string[] | undefined;
  passes?: readonly Home[] | undefined;
  fails?: readonly Home[] | undefined;
}

export interface DraftResult {
  /** Null when the demonstration changed nothing that a check can read; the notes then say why. */
  task: Task | null;
  seed_checkpoint: string;
  end_checkpoint: string;
  /** Whether a replay of the demonstration showed what is noise. */
  calibrated: boolean;
  notes: Note[];
  choices: Choice[];
  /** The changed documents whose content the task cannot check. With one of these, it is not proven. */
  unchecked: { file: string; reason: string }[];
  audit: Audit | null;
}

/** Words that make no task's name more telling. */
const FILLER =
  /^(?:an?|the|and|or|also|then|so|that|this|its?|is|to|of|in|into|on|at|by|for|from|with|as|my|please|save|file)$/;

export function nameFrom(prompt: string): string {
  const request = prompt.replace(/^In [^,]*,/, "").normalize("NFKD");
  const words = request.toLowerCase().match(/[a-z0-9]+/g) ?? [];
  const telling = words.filter((word, at) => at === 0 || !FILLER.test(word));
  return telling.slice(0, 4).join("-").slice(0, 48).replace(/-$/, "") || "task";
}

/** Reads the capture and the other homes as the environment would serve them. */
export function lessonsOf(request: DraftRequest) {
  const prompt = request.prompt?.trim() ?? "";
  const state = applicationStateOf(openCapture(request.capture), prompt);
  const span = checkpointSpan(state.capture.result.state, request.seedCheckpoint, request.endCheckpoint);
  const served = servedFrom(state.ownedPaths, state.dconf.subtrees);
  const read = (home: Home) => servedViews(typeof home === "string" ? exampleHome(home, state, span) : home, served);
  const homes = (named: readonly Home[] = []) => named.map(read);
  const lastRunning = homeBeforeQuit(state, span);
  const lessons: Lessons = {
    prompt,
    seed: read(environmentTree(state, span.seed.index, span.seed.index)),
    end: read(environmentTree(state, span.seed.index, span.end.index)),
    beforeQuit: lastRunning && read(lastRunning),
    idles: homes(request.idles),
    replays: homes(request.replays),
    omits: homes(request.omits),
    passes: homes(request.passes),
    fails: homes(request.fails),
    free: request.free ?? [],
    hold: request.hold ?? [],
  };
  // Without a log, the values that the prompt quotes are the best witness of what was typed.
  const typed = new Typed(request.typed?.length ? request.typed : valuesStatedIn(prompt));
  const [captured, { hasOtherGoal, isLeftOut, omitsEveryGroup }] = [sceneOf(state, span), request];
  const roleOf = (path: string) => (isLeftOut?.(path) ? undefined : captured.roleOf(path));
  const isCalibrated = lessons.replays.length > 0;
  const scene: Scene = { ...captured, roleOf, typed, isCalibrated, omitsEveryGroup, hasOtherGoal };
  return { state, span, lessons, scene };
}

/** Drafts a task from the change between two checkpoints of a capture. */
export function draftTask(request: DraftRequest): Evidence<DraftResult> {
  const name = request.name ?? nameFrom(request.prompt?.trim() ?? "");
  const problem = taskSchema.shape.name.safeParse(name).error?.issues[0]?.message;
  if (problem)
    throw refusal("task_name_invalid", `The name "${name}" ${problem}.`, "Give another --name, such as add-milk.");
  const { state, span, lessons, scene } = lessonsOf(request);
  const { prompt, seed, end, idles } = lessons;
  const { replays, choices, notes, ...fields } = draftChecks(lessons, scene);
  notes.push(...unownedNotes(state, span));
  const isEmpty = fields.checks.length === 0;
  if (isEmpty && !notes.some(({ code }) => ["not_compared", "binary_file", "unreadable_file"].includes(code)))
    notes.unshift(note("nothing_saved", { what: `"${span.seed.name}" and "${span.end.name}"` }));
  else if (prompt === "") notes.unshift(note("no_prompt"));
  const heading = { format_version: TASK_FORMAT_VERSION, name, prompt: prompt || PLACEHOLDER_PROMPT };
  const task = isEmpty ? null : parseTask({ ...heading, ...fields }, "the draft");
  const audit = task && auditViews(task, { seed, end, idles, replays, solutions: lessons.passes });
  return createEvidence("describe_desktop_application_task", {
    subject: { name: state.capture.result.application.name },
    parameters: {
      idle_runs: idles.length,
      replays: lessons.replays.length,
      omit_probes: lessons.omits.length,
      pass_examples: lessons.passes.length,
      fail_examples: lessons.fails.length,
    },
    result: {
      task,
      seed_checkpoint: span.seed.name,
      end_checkpoint: span.end.name,
      calibrated: replays.length > 0,
      notes,
      choices,
      unchecked: notes.flatMap(({ code, file, message }) =>
        file && ["binary_file", "unreadable_file", "made_up_folder"].includes(code) ? [{ file, reason: message }] : [],
      ),
      audit,
    },
    limitations: notes.map(({ message }) => message),
    links: [state.capture.evidenceId],
  });
}
