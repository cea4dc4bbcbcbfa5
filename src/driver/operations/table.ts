import { act } from "../screen/act";
import { capabilities, permissions } from "./capabilities";
import { click } from "./click";
import { drag } from "./drag";
import { finish } from "./finish";
import { hotkey, pressKey } from "./keys";
import { getAppState, listApps, listWindows, screenshot } from "./observation";
import { scroll } from "./scroll";
import { performSecondaryAction } from "./secondary-action";
import { setValue } from "./set-value";
import { pasteText, typeText } from "./text";
import { waitFor } from "./wait-for";

/** Every operation. None reads or writes a file of the caller's choice, so all of them may be served to an agent that is not trusted. */
export const OPERATIONS = {
  capabilities,
  permissions,
  listApps,
  listWindows,
  getAppState,
  click,
  performSecondaryAction,
  scroll,
  drag,
  typeText,
  pressKey,
  hotkey,
  pasteText,
  setValue,
  waitFor,
  screenshot,
  act,
  finish,
};

export type OperationName = keyof typeof OPERATIONS;
export const OPERATION_NAMES = Object.keys(OPERATIONS) as OperationName[];
export type ResultOf<Name extends OperationName> = Awaited<ReturnType<(typeof OPERATIONS)[Name]["run"]>>;
