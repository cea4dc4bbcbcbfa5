import type { Sample } from "../../build-format/family";
import { gradeServed } from "../../bundle/served-home";
import { seedTree } from "../../bundle/shipped-seed";
import type { Family } from "../../bundle/variants/family-schema";
import { type Variant, variantOf } from "../../bundle/variants/variant";
import { gradeViews } from "../../checks/grade";
import type { Verdict } from "../../core/exit-status";
import { allOf } from "../../episode/parallel";
import { sourcesOf } from "./fit-template";
import { type Ground, unmetIn } from "./trial";
import type { Played } from "./variant-player";

const SAMPLES = 5;

/** `reason` says why the sample does not hold. */
export type Proof = (Sample & { reason: string | undefined })[];

function reasonOf({ variant, seed, oracle, other_oracle }: Sample, unmet: string): string | undefined {
  const other = variant === 1 ? "the demonstration" : `the oracle of variant ${variant - 1}`;
  if (oracle !== "pass") return `The oracle of variant ${variant} does not pass. ${unmet}`.trim();
  if (seed !== "fail") return `Variant ${variant} does not fail on its seed, or one of its goals is met there.`;
  return other_oracle === "fail" ? undefined : `Variant ${variant} does not fail after ${other}.`;
}

/**
 * Plays the first variants as the bundle will give them. Each is also tried with the oracle of the one before it. Where
 * their seeds differ that oracle is played on this one's start, since its own home would fail for the seed alone.
 */
export async function proveFamily(family: Family, { shipped, play }: Ground): Promise<Proof> {
  const { bundle, task } = shipped;
  const count = Math.min(SAMPLES, family.variants - 1);
  const variants = Array.from({ length: count + 1 }, (_, number) => variantOf(family, task, number));
  const sharesSeed = family.parameters.every(({ seed_files }) => seed_files.length === 0);
  const own = variants.map(({ start, oracle }, number) =>
    number > 0 ? play(start, oracle, `the oracle of variant ${number}`) : undefined,
  );
  const sample = async (number: number): Promise<Proof[number]> => {
    const [{ task: asked, start }, before] = [variants[number], variants[number - 1]] as [Variant, Variant];
    const [played, other] = (await allOf([
      own[number] as Promise<Played>,
      (sharesSeed && own[number - 1]) || play(start, before.oracle, `variant ${number} with another's oracle`),
    ])) as [Played, Played];
    const gradeOf = (each: Played) =>
      "end" in each ? gradeViews(asked, sourcesOf(shipped, start, each.end)) : undefined;
    const seed = seedTree({ ...bundle, start });
    const onSeed = gradeServed(asked, bundle.plan, { home: seed, seed, windows: [] });
    const grade = gradeOf(played);
    const trouble = "trouble" in played ? played.trouble : played.astray;
    const oracle: Verdict = trouble && grade?.verdict === "pass" ? "undecided" : (grade?.verdict ?? "undecided");
    const row: Sample = {
      variant: number,
      prompt: asked.prompt,
      seed: onSeed.goals.some(({ verdict }) => verdict === "pass") ? "pass" : onSeed.verdict,
      oracle,
      other_oracle: gradeOf(other)?.verdict ?? "undecided",
      screenshot: "end" in played ? played.screenshot : null,
    };
    return { ...row, reason: reasonOf(row, trouble ?? unmetIn(grade)) };
  };
  return allOf(Array.from({ length: count }, (_, at) => sample(at + 1)));
}
