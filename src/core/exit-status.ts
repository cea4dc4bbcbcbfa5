/** The one table of exit codes, shared by every command. */
export const ExitStatus = {
  done: 0,
  verdictFail: 1,
  refused: 2,
  undecided: 3,
  failed: 4,
  interrupted: 130,
} as const;

export type ExitStatus = (typeof ExitStatus)[keyof typeof ExitStatus];

export type Verdict = "pass" | "fail" | "undecided";

export function exitStatusOf(verdict: Verdict): ExitStatus {
  if (verdict === "pass") return ExitStatus.done;
  return verdict === "fail" ? ExitStatus.verdictFail : ExitStatus.undecided;
}
