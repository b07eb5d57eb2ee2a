"""NumPy's older interface, from which the module's functions come."""

from collections.abc import Mapping
from typing import Any

from numpy.typing import ArrayLike, DTypeLike

from sycl_kernels._array.types import Array, Shape
from sycl_kernels._devices import DeviceLike
from sycl_kernels.random._generator import Generator, bits_for


class RandomState(Generator):
    """A `Generator` that also has the methods of NumPy's `RandomState`.

    Args:
        seed: Any that `default_rng` takes.
        device: Where the draws go, as for `default_rng`.

    Examples:
        >>> sk.random.RandomState(0).rand(2, 3).shape
        (2, 3)
    """

    __module__ = "sycl_kernels.random"

    def __init__(self, seed: object = None, *, device: DeviceLike | None = None) -> None:
        super().__init__(seed, device=device)

    def seed(self, seed: object = None) -> None:
        """Starts anew, with the draws that `default_rng` gives for this seed.

        Args:
            seed: Any that `default_rng` takes.

        Examples:
            >>> sk.random.seed(7)
            >>> sk.random.rand(3).tolist() == sk.random.default_rng(7).random(3).tolist()
            True
        """
        self._bits = bits_for(seed)

    def get_state(self, legacy: bool = True) -> dict[str, Any]:
        """The state, for `set_state`.

        Args:
            legacy: Changes nothing: NumPy too gives a tuple only for its Mersenne Twister.

        Returns:
            The `state` of the `Philox4x32`.

        Examples:
            >>> sk.random.get_state()["bit_generator"]
            'Philox4x32'
        """
        return self._bits.state

    def set_state(self, state: Mapping[str, Any]) -> None:
        """Goes back to an earlier state.

        Args:
            state: What `get_state` gave.

        Raises:
            TypeError: It is not a dict.
            ValueError: It is another bit generator's.

        Examples:
            >>> state, first = sk.random.get_state(), sk.random.bytes(8)
            >>> sk.random.set_state(state)
            >>> sk.random.bytes(8) == first
            True
        """
        self._bits.state = state

    def rand(self, *shape: int) -> Array:
        """Draws uniformly from [0, 1).

        Args:
            *shape: The extent of each axis.

        Returns:
            A new array.

        Examples:
            >>> sk.random.rand(2, 3).shape
            (2, 3)
        """
        return self.random(shape)

    def randn(self, *shape: int) -> Array:
        """Draws from the normal distribution of mean 0 and deviation 1.

        Args:
            *shape: The extent of each axis.

        Returns:
            A new array.

        Examples:
            >>> sk.random.randn(2, 3).shape
            (2, 3)
        """
        return self.standard_normal(shape)

    def random_sample(self, size: Shape | None = None) -> Array:
        """Draws uniformly from [0, 1).

        Args:
            size: The shape of the result. By default it has no dimensions.

        Returns:
            A new array.

        Examples:
            >>> sk.random.random_sample((2, 3)).shape
            (2, 3)
        """
        return self.random(size)

    def randint(
        self,
        low: ArrayLike,
        high: ArrayLike | None = None,
        size: Shape | None = None,
        dtype: DTypeLike = int,
    ) -> Array:
        """Draws integers from [low, high), each exactly as likely as the others.

        Args:
            low: The lowest. If `high` is None, this is the upper bound, and the lowest is 0.
            high: The upper bound, which is never drawn.
            size: The shape of the result. By default that of the bounds, broadcast.
            dtype: Any integer type, or `bool`.

        Returns:
            A new array.

        Raises:
            TypeError: The type is another.
            ValueError: The range is empty or exceeds the type's, or the shapes do not broadcast.

        Examples:
            >>> sk.random.randint(3, 4, 2).tolist()
            [3, 3]
        """
        return self._integers("randint", low, high, size, dtype, False)

    def uniform(
        self, low: ArrayLike = 0.0, high: ArrayLike = 1.0, size: Shape | None = None
    ) -> Array:
        """Draws uniformly between two bounds, which may come in either order.

        Args:
            low: One bound.
            high: The other, which only rounding can give.
            size: The shape of the result. By default that of the bounds, broadcast.

        Returns:
            A new array.

        Raises:
            OverflowError: `high - low` is not finite.
            ValueError: The shapes do not broadcast.

        Examples:
            >>> sk.ceil(sk.random.uniform(6, 5, 2)).tolist()
            [6.0, 6.0]
        """
        return self._uniform(low, high, size, in_order=False)
