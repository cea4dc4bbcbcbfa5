import type { Variables } from "../../host/programs";
import { type LogStep, missingField } from "./step";

/** Gives a log's first password for 1, its second for 2, and so on. */
export type Passwords = (number: number) => string | undefined;

export const PASSWORD_VARIABLE = "REA_PASSWORD";

/** The first password also stands for each later one that is not given, since a form often asks for it twice. */
export const passwordsAmong =
  (given: readonly string[]): Passwords =>
  (number) =>
    given[number - 1] ?? given[0];

export const passwordsIn =
  (env: Variables): Passwords =>
  (number) =>
    env[`${PASSWORD_VARIABLE}_${number}`] ?? env[PASSWORD_VARIABLE];

/** Numbers the steps that went to a password field, so that each keeps its password when other steps are left out. */
export function numberPasswords<Step extends LogStep>(steps: readonly Step[]): Step[] {
  let count = 0;
  return steps.map((step) => (step.withheld?.length ? { password: ++count, ...step } : step));
}

/** The steps with those of their missing passwords that are known. */
export function withPasswords<Step extends LogStep>(steps: readonly Step[], passwords: Passwords): Step[] {
  return numberPasswords(steps).map((step) => {
    const field = missingField(step);
    const password = field && step.password && passwords(step.password);
    return field && typeof password === "string" ? { ...step, input: { ...step.input, [field]: password } } : step;
  });
}
