import { type ErrorDetails, type ErrorJson, messageOf, ReaError } from "../core/errors";
import { ExitStatus } from "../core/exit-status";

/** Per code: whether asking again can help, and the next step. */
const CODES = {
  app_not_found: [true, "List the running applications, and name one of them."],
  app_unavailable: [true, "Wait for the application to answer, then ask again."],
  window_not_found: [true, "List the application's windows, and name one of them."],
  window_unavailable: [true, "Ask again with restoreWindow (--restore-window)."],
  window_not_focused: [true, "Ask again with restoreWindow (--restore-window), or close what has the focus."],
  element_not_found: [true, "Read the application's state again, and choose an element from it."],
  element_not_clickable: [true, "Make the element visible and enabled first."],
  ambiguous_target: [false, "Choose one of the candidates: add a role, a name, or nth."],
  stale_target: [true, "Read the application's state again, and use its new context."],
  interaction_context_invalid: [true, "Read the application's state to get a context."],
  interaction_context_expired: [true, "Read the application's state to get a new context."],
  provider_unavailable: [true, "Install at-spi2-core and set DBUS_SESSION_BUS_ADDRESS, or use an X11 session."],
  provider_crashed: [true, "Ask again. If it keeps happening, report it."],
  session_unavailable: [true, "Set DISPLAY, and XAUTHORITY if it needs one, to a running X server."],
  screenshot_failed: [true, "Ask again, or go on without a screenshot."],
  accessibility_error: [true, "Ask again, or use coordinates."],
  input_held: [true, "Let go of it, and ask again. If a key is stuck, press it once."],
  cancelled: [true, "Read the application's state before you go on."],
  invalid_argument: [false, "Correct the input."],
  intent_unavailable: [false, "Name the element by role and name, or by its index in the application's state."],
  permission_denied: [false, "Run as the user who owns the desktop, with its XAUTHORITY."],
  app_blocked: [false, "Use this application yourself: the driver neither reads nor controls it."],
  unsupported_capability: [false, "Run `rea computer capabilities` to see what works in this session."],
  action_not_supported: [false, "Use one of the actions that the element lists."],
  value_not_settable: [false, "Click the element and type instead."],
  version_incompatible: [false, "Speak the providerProtocol that the handshake names, or update rea."],
  episode_over: [false, "Stop here. A training loop can grade, and reset."],
  timeout: [false, "Read the application's state before you go on."],
} as const;

export type DriverErrorCode = keyof typeof CODES;

export interface DriverErrorJson extends ErrorJson {
  retry: boolean;
}

export class DriverError extends ReaError {
  constructor(
    override readonly code: DriverErrorCode,
    message: string,
    options: { remediation?: string; details?: ErrorDetails } = {},
  ) {
    super(ExitStatus.refused, code, message, options.remediation ?? CODES[code][1], options.details);
  }

  override toJSON(): DriverErrorJson {
    return { ...super.toJSON(), retry: CODES[this.code][0] };
  }
}

/** Any thrown value in the shape that the driver's protocols carry. */
export function errorJsonOf(error: unknown): DriverErrorJson {
  if (error instanceof ReaError) return { retry: false, ...error.toJSON() };
  return new DriverError("provider_crashed", messageOf(error)).toJSON();
}
