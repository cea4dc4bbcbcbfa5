"""cases.py CASE MAPLE TREES KEPT: runs one case against those three bundles."""

import contextlib
import math
import os
import shutil
import signal
import sys
import tempfile
import threading
import time
import warnings
from pathlib import Path

import gymnasium
import numpy as np
from gymnasium.utils.env_checker import check_env
from rea_gym import ACTIONS, KEYS, ReaEnv, ReaError, UndecidedError

MAPLE, TREES, KEPT = sys.argv[2:]
QUICK = {"arguments": ["--settle=0.2"]}
ADD_MAPLE = [{"action": "key", "text": "ctrl+End"}, {"action": "type", "text": "Maple"}]
SAVE = {"action": "key", "text": "ctrl+s"}


@contextlib.contextmanager
def raises(kind, text):
    try:
        yield
    except kind as error:
        assert text in str(error), error
    else:
        raise AssertionError(f"no {kind.__name__} about {text}")


def desktops():
    return list(Path(tempfile.gettempdir()).glob("rea-desktop-*"))


def await_no_desktop():
    deadline = time.monotonic() + 40
    while desktops():
        assert time.monotonic() < deadline, desktops()
        time.sleep(0.1)


def refusals():
    with raises(ValueError, "is not a bundle"):
        ReaEnv(Path(MAPLE) / "seed")
    with raises(ValueError, "no dialect 'gemini'"):
        ReaEnv(MAPLE, dialect="gemini")
    env = ReaEnv([MAPLE, TREES])
    for options, text in [({"variant": 1}, "no variant 1"), ({"task": "oak"}, "'oak'"), ({"tsak": 0}, "'tsak'")]:
        with raises(ValueError, text):
            env.reset(options=options)
    with raises(gymnasium.error.ResetNeeded, "reset"):
        env.step(SAVE)
    with raises(ReaError, "--expose /nowhere does not exist"):
        ReaEnv(MAPLE, arguments=["--expose=/nowhere"]).reset()
    os.environ["REA_COMMAND"] = "/nowhere/rea"
    with raises(ReaError, "REA_COMMAND"):
        env.reset()


def gymnasium_checks():
    with warnings.catch_warnings(), ReaEnv(MAPLE, **QUICK) as env:
        warnings.simplefilter("error")
        check_env(env)


def episodes():
    with gymnasium.make("rea/Desktop-v0", bundle=[MAPLE, TREES], max_steps=16, screen="1024x768", **QUICK) as env:
        screen, info = env.reset(seed=0)
        assert (screen.shape, info["task"]) == ((768, 1024, 3), "trees") and "—" in info["prompt"]
        *_, info = env.step({"action": "left_click", "coordinate": [5000, 1]})
        assert "coordinate" in info["error"]["message"]
        assert "error" in env.step("{not json")[4]
        assert "error" in env.step({"action": "wait", "duration": math.nan})[4]

        def numeric(name, **fields):
            return {**env.action_space.sample(), "action": np.int64(ACTIONS.index(name)), **fields}

        control = np.array([1, 0, 0], np.int8)
        env.step(numeric("key", key=KEYS.index("End"), modifiers=control))
        typed, *_ = env.step(numeric("type", text="Maple"))
        assert (typed != screen).any()
        env.step(numeric("key", key=KEYS.index("s"), modifiers=control))
        corner = {"coordinate": np.array([3, 700]), "start_coordinate": np.array([9, 700])}
        for name in ACTIONS[:8]:
            _, reward, terminated, truncated, info = env.step(numeric(name, **corner))
            assert (reward, terminated, truncated, list(info["cursor"])) == (0, False, False, [3, 700]), info
            assert "error" not in info, info
        env.step(numeric("wait"))
        _, reward, terminated, truncated, info = env.step({"action": "screenshot"})
        assert (reward, terminated, truncated, info["verdict"]) == (0.5, False, True, "fail"), info

        assert env.reset(seed=1)[1]["task"] == "maple"
        assert env.step(numeric("infeasible"))[1:4] == (0, True, False)
        assert env.reset(options={"task": TREES, "variant": 0})[1]["task"] == "trees"


def no_verdict():
    """A seed that is not the exported one cannot be compared with."""
    seed = Path(KEPT) / "seed/note.txt"
    exported = seed.read_text()
    with ReaEnv(KEPT, **QUICK) as env:
        env.reset()
        seed.write_text("damaged")
        with raises(UndecidedError, "same: "):
            env.step({"action": "finish"})
    seed.write_text(exported)
    with ReaEnv(KEPT, undecided_reward=math.nan, **QUICK) as env:
        for mishap in (lambda: env._server._rea.kill(), lambda: seed.write_text("damaged")):
            env.reset()
            mishap()
            _, reward, terminated, truncated, info = env.step({"action": "finish"})
            assert math.isnan(reward) and (terminated, truncated, info["verdict"]) == (False, True, "undecided")


def vector_environment():
    envs = gymnasium.vector.AsyncVectorEnv([lambda: ReaEnv([MAPLE, TREES], dialect="osworld", **QUICK)] * 2)
    screens, infos = envs.reset(seed=[1, 0])
    assert screens.shape == (2, 800, 1280, 3) and list(infos["task"]) == ["maple", "trees"]
    solve = "pyautogui.hotkey('ctrl', 'end'); pyautogui.write('Maple'); pyautogui.hotkey('ctrl', 's')"
    envs.step((solve, solve))
    _, rewards, terminated, _, infos = envs.step(("DONE", "DONE"))
    assert list(rewards) == list(infos["grade"]["score"]) == [1, 0.5] and terminated.all()
    envs.close()

    envs = gymnasium.vector.AsyncVectorEnv([lambda: ReaEnv(MAPLE, max_steps=1, **QUICK)])
    envs.reset(seed=0)
    envs.action_space.seed(0)
    for is_last in (True, False):
        _, _, terminated, truncated, infos = envs.step(envs.action_space.sample())
        assert (terminated | truncated)[0] == is_last and "error" not in infos
    envs.close()


def killed_worker():
    """It dies in a long action, and a child that it forked lives on."""
    reading, writing = os.pipe()
    worker = os.fork()
    if worker == 0:
        env = ReaEnv(MAPLE)
        env.reset()
        assert desktops()
        if os.fork() == 0:
            os.close(writing)
            os.read(reading, 1)
            os._exit(0)
        threading.Timer(1, os.kill, (os.getpid(), signal.SIGKILL)).start()
        env.step({"action": "wait", "duration": 100})
        os._exit(1)
    assert os.waitpid(worker, 0)[1] == signal.SIGKILL
    await_no_desktop()


def ray_cluster():
    # As no cluster, Ray listens on the loopback alone, and asks no other address which one is its own.
    os.environ.update(RAY_USAGE_STATS_ENABLED="0", RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0")
    # Without this file, Ray asks the clouds' metadata services where it runs, even with its statistics off.
    (Path.home() / "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
    import ray

    @ray.remote(num_cpus=1)
    class Player:
        def __init__(self, bundles):
            self.env = ReaEnv(bundles, **QUICK)

        def play(self, task):
            self.env.reset(options={"task": task})
            self.env.step([*ADD_MAPLE, SAVE])
            return self.env.step({"action": "finish"})[1]

    # A short path, because Ray's sockets lie in it.
    folder = tempfile.mkdtemp(prefix="ray", dir="/tmp")
    try:
        local = {"address": "local", "_node_ip_address": "127.0.0.1", "_temp_dir": folder}
        ray.init(**local, num_cpus=2, num_gpus=0, include_dashboard=False, object_store_memory=80 << 20)
        assert [node["NodeManagerAddress"] for node in ray.nodes()] == ["127.0.0.1"]
        players = [Player.remote([MAPLE, TREES]) for _ in range(2)]
        assert ray.get([player.play.remote(task) for task, player in enumerate(players)]) == [1, 0.5]
        assert desktops()
        for player in players:
            ray.kill(player)
        await_no_desktop()
    finally:
        ray.shutdown()
        shutil.rmtree(folder, ignore_errors=True)


globals()[sys.argv[1]]()
print("held")
