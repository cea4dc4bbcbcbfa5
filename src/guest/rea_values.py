"""What all views share."""

from typing import Any

Json = Any

# A larger integer is given as text, because JavaScript would round it.
MAX_SAFE_INTEGER = 2**53 - 1
