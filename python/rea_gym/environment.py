import base64
import io
import os
import re
from collections.abc import Iterable, Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.envs.registration import EnvSpec
from numpy.typing import NDArray
from PIL import Image

from rea_gym.actions import DIALECTS, act_input, numeric_space, text_space
from rea_gym.errors import ReaError, UndecidedError
from rea_gym.server import Server
from rea_gym.tasks import BundlePath, Task, find_task, read_tasks

ENVIRONMENT_ID = "rea/Desktop-v0"
ENTRY_POINT = "rea_gym:ReaEnv"

Screen = NDArray[np.uint8]
Info = dict[str, Any]


def _screen_size(tasks: Sequence[Task], screen: str | None) -> tuple[int, int]:
    sizes = sorted({screen or task.screen for task in tasks})
    if len(sizes) > 1:
        raise ValueError(f"The bundles have screens of {' and '.join(sizes)}. Choose one with screen=.")
    sides = re.fullmatch(r"(\d+)[x×](\d+)", sizes[0], re.IGNORECASE)
    if not sides:
        raise ValueError(f"The screen {sizes[0]!r} is not a size such as '1920x1080'.")
    return int(sides[1]), int(sides[2])


def _why_undecided(grade: Info) -> str:
    return "; ".join(f"{each['id']}: {each['found']}" for each in grade["checks"] if each["verdict"] == "undecided")


class ReaEnv(gymnasium.Env[Screen, Any]):
    """An application on a private desktop. An observation is the screen in RGB, and `info["prompt"]` is the task.

    The reward is 0 until the policy finishes or `max_steps` is reached, and then the grade's score. Without a verdict
    there is no score: `step` raises `UndecidedError`, or truncates with `undecided_reward` where that is given.

    With a `dialect`, actions are that dialect's plain ones or their text. `arguments` are more flags for `rea run`, and
    `timeout` is the seconds that rea gets for one answer. No desktop starts before the first `reset`.
    """

    metadata = {"render_modes": ["rgb_array"], "render_fps": 2}

    def __init__(
        self,
        bundle: BundlePath | Iterable[BundlePath],
        *,
        max_steps: int = 50,
        dialect: str | None = None,
        screen: str | None = None,
        undecided_reward: float | None = None,
        arguments: Sequence[str] = (),
        timeout: float = 600,
        render_mode: str | None = None,
    ) -> None:
        bundles = [bundle] if isinstance(bundle, str | os.PathLike) else list(bundle)
        if not bundles:
            raise ValueError("The list of bundles is empty. Name at least one.")
        if max_steps < 1:
            raise ValueError(f"max_steps is {max_steps}, and must be at least 1.")
        if dialect not in (None, *DIALECTS):
            raise ValueError(f"There is no dialect {dialect!r}. Use one of {', '.join(DIALECTS)}.")
        if render_mode not in (None, "rgb_array"):
            raise ValueError(f"There is no render_mode {render_mode!r}. To watch, pass arguments=['--show'].")
        self.tasks = [task for each in bundles for task in read_tasks(each)]
        width, height = _screen_size(self.tasks, screen)
        self.observation_space = gymnasium.spaces.Box(0, 255, (height, width, 3), np.uint8)
        self.action_space = text_space() if dialect else numeric_space(width, height)
        self.render_mode = render_mode
        # A caret blinks and a clock runs, so equal seeds give equal tasks, but not equal pixels.
        given = {"max_steps": max_steps, "dialect": dialect, "screen": screen, "undecided_reward": undecided_reward}
        kwargs = {"bundle": bundles, **given, "arguments": arguments, "timeout": timeout}
        self.spec = EnvSpec(ENVIRONMENT_ID, ENTRY_POINT, nondeterministic=True, kwargs=kwargs)

        self._max_steps = max_steps
        self._dialect = dialect
        self._undecided_reward = undecided_reward
        self._flags = [f"--screen={width}x{height}", *arguments]
        self._timeout = timeout
        self._server: Server | None = None
        self._task = self.tasks[0]
        self._variant = 0
        self._prompt = self._task.prompt
        self._steps_left = 0
        self._screen: Screen | None = None
        self._cursor = (0, 0)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Screen, Info]:
        """Starts the task that the seed draws, or `options["task"]`: a name, a bundle, or a position in `tasks`.

        Of a family, the seed also draws the variant, unless `options["variant"]` gives its number.
        """
        super().reset(seed=seed)
        task, variant = self._choose(options or {})
        self._steps_left = 0
        self._variant = variant
        if not (task == self._task and self._restarted()):
            self.close()
            self._task = task
            rea = os.environ.get("REA_COMMAND") or "rea"
            command = [rea, "run", str(task.bundle), "--serve", f"--task={task.name}", *self._flags]
            self._server = Server([*command, *([f"--variant={variant}"] if variant else [])], self._timeout)
            self._prompt = self._server.handshake["task"]["prompt"]
        self._act({"actions": []})
        self._steps_left = self._max_steps
        return self._observation(), self._info()

    def step(self, action: Any) -> tuple[Screen, float, bool, bool, Info]:
        """An action that rea refuses costs a step and sets `info["error"]`, and the episode goes on."""
        if self._steps_left == 0:
            raise gymnasium.error.ResetNeeded("No episode is under way. Call reset().")
        request = act_input(action, self._dialect)
        self._steps_left -= 1
        remarks: Info = {}
        try:
            try:
                ending = self._act(request)
            except ReaError as error:
                if error.code == "rea_lost":
                    raise
                remarks["error"] = error.to_json()
                ending = self._act({"actions": []})
            if ending is None and self._steps_left > 0:
                return self._observation(), 0.0, False, False, self._info() | remarks
            self._steps_left = 0
            grade = self._ask("grade", ending or {})
        except ReaError as error:
            return self._undecided(str(error), {"error": error.to_json()})
        if grade["score"] is None:
            # A vector environment gathers each field in an array of the first one's type, which None would not fit.
            return self._undecided(_why_undecided(grade), remarks | {"grade": grade | {"score": float("nan")}})
        score = float(grade["score"])
        remarks |= {"verdict": grade["verdict"], "grade": grade | {"score": score}}
        return self._observation(), score, ending is not None, ending is None, self._info() | remarks

    def render(self) -> Screen | None:
        return self._observation() if self.render_mode and self._screen is not None else None

    def close(self) -> None:
        self._steps_left = 0
        if self._server:
            self._server.close()
        self._server = None

    def _choose(self, options: Info) -> tuple[Task, int]:
        unknown = [name for name in options if name not in ("task", "variant")]
        if unknown:
            raise ValueError(f"reset has no option {unknown[0]!r}. It takes 'task' and 'variant'.")
        wanted = options.get("task")
        task = find_task(self.tasks, int(self.np_random.integers(len(self.tasks))) if wanted is None else wanted)
        variant = options.get("variant")
        if variant is None:
            return task, int(self.np_random.integers(task.variants)) if task.variants > 1 else 0
        if isinstance(variant, int | np.integer) and 0 <= variant < task.variants:
            return task, int(variant)
        known = f"They run from 0 to {task.variants - 1}." if task.variants > 1 else "Its only variant is 0."
        raise ValueError(f"The task {task.name!r} has no variant {variant!r}. {known}")

    def _restarted(self) -> bool:
        """Whether the running rea could reset. If not, a new one gets its turn, and reports what is wrong."""
        try:
            wanted = {"variant": self._variant} if self._task.variants > 1 else {}
            self._prompt = self._ask("reset", wanted)["task"]["prompt"]
        except ReaError:
            return False
        return True

    def _ask(self, operation: str, given: Info) -> Info:
        if not self._server:
            raise ReaError("rea is not running. Reset the environment.", "rea_lost")
        return self._server.ask(operation, given)

    def _act(self, request: Info) -> Info | None:
        """Plays the actions and looks at the screen. Gives the ending, if one of them was that."""
        result = self._ask("act", request)
        with Image.open(io.BytesIO(base64.b64decode(result["screenshot"]["data"]))) as picture:
            self._screen = np.asarray(picture.convert("RGB"))
        self._cursor = (result["cursor"][0], result["cursor"][1])
        return result.get("ending")

    def _observation(self) -> Screen:
        assert self._screen is not None
        return self._screen.copy()

    def _info(self) -> Info:
        task = self._task
        about = {"task": task.name, "bundle": str(task.bundle), "variant": self._variant, "prompt": self._prompt}
        return {**about, "cursor": np.array(self._cursor)}

    def _undecided(self, reason: str, remarks: Info) -> tuple[Screen, float, bool, bool, Info]:
        self._steps_left = 0
        if self._undecided_reward is None:
            remedy = "To go on with such episodes, give ReaEnv an undecided_reward."
            raise UndecidedError(f"{self._task.name} got no verdict ({reason}). {remedy}", "undecided")
        info = self._info() | remarks | {"verdict": "undecided"}
        return self._observation(), float(self._undecided_reward), False, True, info
