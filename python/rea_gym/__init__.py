"""Gymnasium environments over `rea run --serve`."""

import gymnasium

from rea_gym.actions import ACTIONS, KEYS, MODIFIERS
from rea_gym.environment import ENTRY_POINT, ENVIRONMENT_ID, ReaEnv
from rea_gym.errors import ReaError, UndecidedError

__all__ = ["ACTIONS", "ENVIRONMENT_ID", "KEYS", "MODIFIERS", "ReaEnv", "ReaError", "UndecidedError"]

gymnasium.register(ENVIRONMENT_ID, ENTRY_POINT, nondeterministic=True)
