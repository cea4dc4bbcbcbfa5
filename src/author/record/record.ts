import type { BuildResult } from "../../build-format/build";
import { counted } from "../../core/counted";
import { asReaError, failure, ReaError } from "../../core/errors";
import type { Evidence } from "../../core/evidence";
import { ExitStatus } from "../../core/exit-status";
import type { Job } from "../../core/progress";
import { numberPasswords, PASSWORD_VARIABLE, passwordsAmong, passwordsIn } from "../../driver/log/passwords";
import type { LogStep } from "../../driver/log/step";
import { fillOutputFolder } from "../../host/output-folder";
import { basename, join, resolve } from "../../host/path";
import { buildRecipes, lock } from "../build";
import { Ledger } from "../ledger";
import { filesHolding, isSpelledOut } from "../passwords";
import { readDefinition, readRecipe, writeDefinition } from "../recipe";
import { requireNoSecrets } from "./home-secrets";
import { buildCommandFor, holdsNoWork, planRecording, RECIPE_FOLDER, type RecordRequest } from "./plan";
import { RecordedEnding } from "./recorded";
import { Studio } from "./studio";
import { TerminalInput } from "./terminal-input";

/** Leaves nothing behind unless the person has done some work. If so, what went wrong is given back and not thrown. */
async function recordRecipe(
  request: RecordRequest,
  terminal: TerminalInput,
  job: Job,
): Promise<{ steps: readonly LogStep[]; error?: ReaError }> {
  const { definition, home } = await planRecording(request, job.signal);
  const output = resolve(request.output);
  const folder = join(output, RECIPE_FOLDER);
  const { allowedPrivate: allowPrivate } = home;
  using _ = lock(output);
  return await fillOutputFolder(output, holdsNoWork(output), async (keep) => {
    // The ledger is what lets `rea build` go on in a folder that is no longer empty.
    Ledger.start(output, basename(output));
    const notes = home.lay(join(folder, "home"));
    requireNoSecrets(join(folder, "home"), allowPrivate);
    writeDefinition(folder, definition);
    for (const message of notes) job.progress({ phase: "record", message, event: { kind: "note" } });

    await using studio = new Studio(readRecipe(folder), { ...request, output, allowPrivate }, terminal, job, keep);
    try {
      await studio.demonstrate();
      if (studio.steps.length > 0) return { steps: studio.steps };
      throw failure(
        "nothing_recorded",
        "No key or click reached the application.",
        "Do the task in the window, and then press Enter.",
      );
    } catch (error) {
      if (studio.steps.length === 0 && !studio.isPrepared) throw error;
      return { steps: studio.steps, error: asReaError(job.signal.aborted ? job.signal.reason : error) };
    }
  });
}

/** The passwords of the recording, from the environment or from the person. Undefined when one is not given. */
async function obtainPasswords(count: number, terminal: TerminalInput, job: Job): Promise<string[] | undefined> {
  const passwords: string[] = [];
  for (let number = 1; number <= count; number++) {
    const which = count > 1 ? `password ${number} of ${count}` : "the password";
    const message = `The build has to type ${which} too. Type it here, unseen, for this build only, or press Enter to build later.`;
    const ask = () => job.progress({ phase: "record", message, event: { kind: "password_wanted", number } });
    const password =
      passwordsIn(process.env)(number) ?? (terminal.isAttended && (await terminal.unseen(ask, job.signal)));
    if (!password) return undefined;
    passwords.push(password);
  }
  return passwords;
}

/** The person's ending stays in the recipe only if it is known not to hold a password. */
async function supplyPasswords(folder: string, steps: readonly LogStep[], terminal: TerminalInput, job: Job) {
  const count = numberPasswords(steps).filter(({ password }) => password).length;
  if (count === 0) return [];
  const ending = new RecordedEnding(folder);
  let isClean = false;
  try {
    const passwords = await obtainPasswords(count, terminal, job);
    if (!passwords) throw failure("password_missing", "The build has to type a password that was not recorded.", "");
    const recipe = readRecipe(folder);
    const secrets = passwords.filter((password) => !isSpelledOut(password, recipe));
    // The prompt ships these anyway, so the recipe may hold them, and then builds again without being asked.
    if (secrets.length === 0) writeDefinition(folder, { ...readDefinition(folder), passwords });
    isClean = filesHolding(secrets, recipe.home, ending.home).length === 0;
    return passwords;
  } finally {
    if (!isClean) ending.remove();
  }
}

/** Records a person into `OUTPUT/recipe`, and builds that into `OUTPUT`. Once there is work to lose, every error says where it is. */
export async function recordAndBuild(request: RecordRequest, job: Job): Promise<Evidence<BuildResult>> {
  using terminal = new TerminalInput();
  const { steps, error } = await recordRecipe(request, terminal, job);
  const folder = resolve(request.output, RECIPE_FOLDER);
  const typedPassword = steps.some(({ withheld }) => withheld?.length);
  const build = `${typedPassword ? `${PASSWORD_VARIABLE}=… ` : ""}${buildCommandFor(request)}`;
  const wayOn =
    steps.length > 0
      ? `Your recording is kept in ${folder}. To build it, run: ${build}`
      : `The start that you prepared is kept in ${folder}. To demonstrate from it, run: ${build} --show`;
  try {
    if (error && typedPassword) new RecordedEnding(folder).remove();
    if (error) throw error;
    const message = `Recorded ${counted(steps.length, "step")} in ${folder}.`;
    job.progress({ phase: "record", message, event: { kind: "recorded", recipe: folder, steps: steps.length } });
    const passwords = await supplyPasswords(folder, steps, terminal, job);
    const evidence = await buildRecipes({ ...request, recipes: [folder], passwords: passwordsAmong(passwords) }, job);
    if (evidence.normalized_result.outcome === "error") job.progress({ phase: "record", message: wayOn });
    return evidence;
  } catch (thrown) {
    const { exitStatus, code, message, remediation, details } = asReaError(
      job.signal.aborted ? job.signal.reason : thrown,
    );
    const advice = exitStatus === ExitStatus.interrupted ? wayOn : `${remediation} ${wayOn}`.trim();
    // A refusal would say that nothing was written.
    const status = exitStatus === ExitStatus.refused ? ExitStatus.failed : exitStatus;
    throw new ReaError(status, code, message, advice, { ...details, recipe: folder });
  }
}
