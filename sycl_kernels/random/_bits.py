"""Seeds, and the state of the bit generator."""

import threading
from collections.abc import Mapping
from typing import Any, Self

import numpy as np
from numpy.random import SeedSequence

from sycl_kernels._array.arguments import to_integer
from sycl_kernels._array.types import Array
from sycl_kernels._native import random as native
from sycl_kernels._pickling import reduced, restores

_WORDS = ("key", "stream", "position")
_NUMPY_GENERATORS = (np.random.Generator, np.random.BitGenerator, np.random.RandomState)
_spawning = threading.Lock()  # A SeedSequence counts its children in several steps.


def _to_sequence(seed: Any) -> SeedSequence:
    if isinstance(seed, SeedSequence):
        return seed
    if isinstance(seed, _NUMPY_GENERATORS):
        bits = seed if hasattr(seed, "bytes") else np.random.Generator(seed)
        return SeedSequence(int.from_bytes(bits.bytes(16), "little"))
    try:
        return SeedSequence(seed.tolist() if isinstance(seed, Array | np.ndarray) else seed)
    except (TypeError, ValueError) as error:
        raise type(error)(
            "a seed is None, one or more integers that are not negative, a SeedSequence or a "
            f"generator, not {seed!r}"
        ) from None


class Philox4x32:
    """The bits behind a `Generator`: Philox4x32-10, which belongs to no device.

    Args:
        seed: None for the system's entropy; integers of any size that are not negative; NumPy's
            `SeedSequence`; or one of NumPy's generators, from which a seed is drawn.

    Raises:
        TypeError: The seed is of another type.
        ValueError: It is negative.

    Examples:
        >>> sk.random.Philox4x32(7).state["position"]
        0
    """

    __module__ = "sycl_kernels.random"

    def __init__(self, seed: object = None) -> None:
        self._sequence = _to_sequence(seed)
        key, stream = self._sequence.generate_state(2, np.uint64).tolist()
        self._source = native.Source(key, stream, 0)

    @property
    def seed_seq(self) -> SeedSequence:
        """NumPy's `SeedSequence` for the seed. Its `entropy` repeats a run that was given none."""
        return self._sequence

    @property
    def state(self) -> dict[str, Any]:
        """The 64-bit `key`, and the next counter's halves: `position` (low) and `stream` (high).

        Assigning an earlier state repeats the draws since then.
        """
        words = zip(_WORDS, self._source.state(), strict=True)
        return {"bit_generator": "Philox4x32", **dict(words)}

    @state.setter
    def state(self, state: Mapping[str, Any]) -> None:
        if not isinstance(state, Mapping):
            raise TypeError(f"a state is the dict that `state` gave, not {type(state).__name__}")
        if (kind := state.get("bit_generator")) != "Philox4x32":
            raise ValueError(f"this is the state of {kind}, not of Philox4x32; seed anew instead")
        words = [to_integer(state[name], f"the state's {name}") for name in _WORDS]
        if not all(0 <= word < 2**64 for word in words):
            raise ValueError(f"a state's {_WORDS} are from 0 to 2**64 - 1, not {tuple(words)}")
        self._source = native.Source(*words)

    def spawn(self, n_children: int) -> list[Self]:
        """Makes bit generators that are independent of this one and of all its other children.

        Args:
            n_children: How many.

        Returns:
            The children, which follow from the seed and the number of those before them.

        Raises:
            ValueError: The number is negative.
        """
        if (count := to_integer(n_children, "spawn: n_children")) < 0:
            raise ValueError(f"spawn: n_children must be 0 or more, not {count}")
        with _spawning:
            sequences = self._sequence.spawn(count)
        return [type(self)(sequence) for sequence in sequences]

    def __reduce__(self) -> tuple[object, ...]:
        return reduced("random.Philox4x32", self._sequence.state, self.state)


@restores("random.Philox4x32")
def _restore(sequence: dict[str, Any], state: dict[str, Any]) -> Philox4x32:
    bits = Philox4x32(SeedSequence(**sequence))
    bits.state = state
    return bits
