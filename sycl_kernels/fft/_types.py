"""Names for the types in signatures."""

from typing import Literal, TypeAlias

Norm: TypeAlias = Literal["backward", "ortho", "forward"]
"""The direction that divides by the length. With "ortho", both divide by its root."""
