import type { WitnessResult } from "../../build-format/witness";
import { counted } from "../../core/counted";
import { shellQuote } from "../../core/shell-quote";
import { type Content, type Html, html } from "../html";
import type { DraftChoice } from "../records";
import { badge, fold, portioned } from "../widgets";

// What a reader must hold against the prompt: what the task asks for, and what it decided that the prompt did not.

const SHOWN_CHOICES = 4;

export function goalsBrief({ stages }: WitnessResult): Content {
  const goals = stages.find((stage) => stage.goals?.length)?.goals ?? [];
  const items = goals.map(({ description }) => html`<li>${description}</li>`);
  return (
    items.length > 0 &&
    html`<div id="goals"><h3>Goals <small>Each earns a share of the score. Damage takes it all away.</small></h3>${portioned(items, 12, (portion) => html`<ul class="sentences">${portion}</ul>`)}</div>`
  );
}

function choiceEntry({ id, description, held, because, statement }: DraftChoice): Html {
  const flag = html`<code>${held ? "--free" : "--hold"} ${shellQuote(id)}</code>`;
  const advice = held
    ? html`Fair if the prompt says <q>${statement}</q> Otherwise pass ${flag}`
    : html`To hold it, say <q>${statement}</q> and pass ${flag}`;
  return html`<li>${held ? badge("warn", "held") : badge("quiet", "free")}<div><p>${description}</p><small>${because}</small><p class="advice">${advice}</p></div></li>`;
}

/** Those that are held come first, since each of them can fail a solution that the prompt allows. */
export function choicesBrief(choices: readonly DraftChoice[]): Content {
  if (choices.length === 0) return undefined;
  const [held, free] = [choices.filter((each) => each.held), choices.filter((each) => !each.held)];
  const list = (some: readonly DraftChoice[], shown: number) =>
    portioned(some.map(choiceEntry), shown, (portion) => html`<ul class="choices">${portion}</ul>`);
  const freeOnes =
    choices.length > SHOWN_CHOICES && held.length > 0 && free.length > 0
      ? fold(counted(free.length, "free choice"), list(free, 50))
      : list(free, SHOWN_CHOICES);
  return html`<div id="choices"><h3>Choices <small>What the evidence left open. A solution must follow those that are held.</small></h3>${list(held, SHOWN_CHOICES)}${freeOnes}</div>`;
}
