"""`Generator`, which joins the families of draws."""

import copy
from typing import Self

from sycl_kernels._devices import Device, DeviceLike, resolve
from sycl_kernels._pickling import reduced, restores
from sycl_kernels.random._bits import Philox4x32
from sycl_kernels.random._continuous import ContinuousDraws
from sycl_kernels.random._discrete import DiscreteDraws
from sycl_kernels.random._multivariate import MultivariateDraws
from sycl_kernels.random._sampling import SamplingDraws


def bits_for(seed: object) -> Philox4x32:
    """Those of one of our generators, which are then shared, or else new ones."""
    if isinstance(seed, Generator):
        return seed.bit_generator
    return seed if isinstance(seed, Philox4x32) else Philox4x32(seed)


class Generator(ContinuousDraws, DiscreteDraws, SamplingDraws, MultivariateDraws):
    """NumPy's `Generator`, whose draws are arrays on a device. Threads may share one.

    Args:
        bit_generator: A `Philox4x32`, or any seed that `default_rng` takes.
        device: Where the draws go. By default each goes to the device of its array operands, or
            else to the device that is current at the time.

    Examples:
        >>> sk.random.Generator(sk.random.Philox4x32(7)).random(3).shape
        (3,)
    """

    __module__ = "sycl_kernels.random"

    def __init__(self, bit_generator: object = None, *, device: DeviceLike | None = None) -> None:
        self._bits = bits_for(bit_generator)
        self._device = None if device is None else Device(device).require_usable()

    @property
    def bit_generator(self) -> Philox4x32:
        """The source of its bits, which has its `state` and `seed_seq`."""
        return self._bits

    @property
    def device(self) -> Device:
        """The device that it was given, or else the current one."""
        return resolve(self._device)

    def spawn(self, n_children: int) -> list[Self]:
        """Makes generators that are independent of this one and of all its other children.

        Args:
            n_children: How many.

        Returns:
            The children, with the same device. Earlier draws make no difference to them.

        Raises:
            ValueError: The number is negative.

        Examples:
            >>> first, second = sk.random.default_rng(0).spawn(2)
            >>> first.bytes(16) == second.bytes(16)
            False
        """
        return [type(self)(bits, device=self._device) for bits in self._bits.spawn(n_children)]

    def __reduce__(self) -> tuple[object, ...]:
        # As with an array, the receiver chooses the device.
        return reduced("random.Generator", type(self), self._bits)

    def __copy__(self) -> Self:
        return type(self)(self._bits, device=self._device)

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        return type(self)(copy.deepcopy(self._bits, memo), device=self._device)

    def __repr__(self) -> str:
        place = "" if self._device is None else f", device={self._device.id!r}"
        return f"{type(self).__name__}(Philox4x32{place})"


@restores("random.Generator")
def _restore(kind: type[Generator], bits: Philox4x32) -> Generator:
    return kind(bits)


def default_rng(seed: object = None, *, device: DeviceLike | None = None) -> Generator:
    """Makes a generator. Its draws are not NumPy's for the same seed, and are not for keys.

    Args:
        seed: None for the system's entropy; one or more integers of any size that are not
            negative; NumPy's `SeedSequence`; one of our generators, whose draws it continues; or
            one of NumPy's, from which a seed is drawn.
        device: Where the draws go. By default each goes to the device of its array operands, or
            else to the device that is current at the time.

    Returns:
        A new generator, or `seed` itself if that is one and no device is given.

    Raises:
        TypeError: The seed is of another type.
        ValueError: It is negative.

    Examples:
        >>> sk.random.default_rng(7).integers(100, size=4).tolist()
        [16, 79, 19, 84]
    """
    if isinstance(seed, Generator) and device is None:
        return seed
    return Generator(seed, device=device)
