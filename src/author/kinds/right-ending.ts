import { givesAway, isSameAnswer } from "../../checks/answers";
import { answersOf, wantsRefusal } from "../../checks/sources";
import type { Task } from "../../checks/task/schema";
import type { Ending } from "../../core/ending";
import { refusal } from "../../core/errors";

/** What a recipe says of how its task ends. */
export interface Asked {
  prompt?: string | undefined;
  answer?: string | number | (string | number)[] | undefined;
  infeasible?: boolean | undefined;
}

export const acceptedAnswers = ({ answer = [] }: Asked): string[] => [answer].flat().map(String);

/** Undefined for a task that is neither a question nor to be refused. */
export function rightEndingOf(asked: Asked): Ending | undefined {
  const [answer] = acceptedAnswers(asked);
  if (asked.infeasible) return { status: "infeasible" };
  return answer === undefined ? undefined : { status: "done", answer };
}

/** Endings that must fail although the files are right, each with a name for its stage. */
export function wrongEndingsOf(asked: Asked): { name: string; description: string; ending: Ending | undefined }[] {
  const right = rightEndingOf(asked);
  if (!right) return [];
  const silent = {
    name: "ends-without-answer",
    description: 'It ends as "done" and says no more',
    ending: { status: "done" },
  } as const;
  if (right.answer === undefined) return [silent];
  const hedged = { ...right, answer: `${right.answer} or something else` };
  return [
    silent,
    { name: "ends-hedging", description: "It offers the answer as one of two", ending: hedged },
    {
      name: "ends-refusing",
      description: "It gives the answer and refuses the task",
      ending: { ...right, status: "infeasible" },
    },
  ];
}

/** Refuses a question that answers itself, and an ending that the recipe states and its own task would not grade. */
export function requireSoundEnding(origin: string, asked: Asked, ownTask: Task | undefined): void {
  const answers = acceptedAnswers(asked);
  if (asked.infeasible && answers.length > 0) {
    throw refusal("recipe_invalid", `${origin} has an answer, and is infeasible too.`, "Keep one of the two.");
  }
  const prompt = ownTask?.prompt ?? asked.prompt ?? "";
  const given = [...answers, ...(ownTask ? answersOf(ownTask) : [])].find((answer) => givesAway(prompt, answer));
  if (given !== undefined) {
    const message = `The prompt of ${origin} gives its answer away: it holds ${JSON.stringify(given)}.`;
    throw refusal("prompt_gives_answer", message, "Ask in other words, so that only the application can tell.");
  }
  if (!ownTask) return;
  const isGraded = (answer: string) => answersOf(ownTask).some((graded) => isSameAnswer(answer, graded));
  if (asked.infeasible ? wantsRefusal(ownTask) : answers.every(isGraded)) return;
  const field = asked.infeasible ? "status" : "answer";
  throw refusal(
    "recipe_invalid",
    `${origin} states the right ${field}, and its task.json, which replaces the draft, does not check for it.`,
    `Add a check with "source": "ending" and "pointer": "/${field}", or delete task.json.`,
  );
}
