"""Seeds, children, copies and devices, and the module's own functions."""

import copy
import inspect
import pickle
import pickletools

import numpy as np
import pytest
from arrays import assert_same
from draws import assert_equally_likely
from processes import output_of

import sycl_kernels as sk
from sycl_kernels.random import default_rng


def test_seeds(device):
    seeds = [None, None, 0, 1, 2**64, 2**200, [1, 2], [2, 1], *np.random.SeedSequence(1).spawn(2)]
    assert len({default_rng(seed).bytes(8) for seed in seeds}) == len(seeds)
    alike = [[1, 2], (1, 2), np.array([1, 2]), sk.asarray([1, 2]), np.random.SeedSequence([1, 2])]
    assert len({default_rng(seed).bytes(8) for seed in alike}) == 1
    unseeded = default_rng()
    assert unseeded.bytes(8) == default_rng(unseeded.bit_generator.seed_seq.entropy).bytes(8)


@pytest.mark.parametrize("make", [np.random.default_rng, np.random.PCG64, np.random.RandomState])
def test_a_seed_is_drawn_from_numpys_generator(device, make):
    theirs = make(1)
    assert (
        default_rng(theirs).bytes(8)
        == default_rng(make(1)).bytes(8)
        != default_rng(theirs).bytes(8)
    )


@pytest.mark.parametrize(("seed", "error"), [(-1, ValueError), (1.5, TypeError), ("a", TypeError)])
def test_bad_seeds(seed, error):
    with pytest.raises(error, match="a seed is None, one or more integers"):
        default_rng(seed)


def test_our_generator_as_a_seed_continues(device):
    rng = default_rng(1)
    assert default_rng(rng) is rng
    parts = [default_rng(rng, device=device), rng, default_rng(rng.bit_generator)]
    assert b"".join(part.bytes(16) for part in parts) == default_rng(1).bytes(48)


def test_children(device):
    rng = default_rng(2, device=device)
    children = [*rng.spawn(2), *rng.spawn(1)]
    family = [rng, *children, *children[0].spawn(1)]
    digits = sum(each.integers(3, size=20_000) * 3**place for place, each in enumerate(family))
    assert_equally_likely(digits, 3**5)
    assert rng.spawn(1)[0].bytes(8) == default_rng(2).spawn(4)[3].bytes(8)
    assert repr(children[0]) == f"Generator(Philox4x32, device={device.id!r})"
    with pytest.raises(ValueError, match="0 or more"):
        rng.spawn(-1)


@pytest.mark.parametrize("kind", [default_rng, sk.random.RandomState])
@pytest.mark.parametrize("clone", [copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))])
def test_a_clone_has_the_same_future(device, kind, clone):
    rng = kind(3).spawn(2)[1]
    rng.random(5), rng.spawn(2)
    twin = clone(rng)
    assert type(twin) is type(rng)
    assert twin.bytes(40) == rng.bytes(40)
    assert twin.spawn(1)[0].bytes(8) == rng.spawn(1)[0].bytes(8)


def test_a_shallow_copy_shares_its_bits_as_numpys_does(device):
    rng = default_rng(4)
    assert copy.copy(rng).bytes(16) + rng.bytes(16) == default_rng(4).bytes(32)


def test_a_pickle_names_only_what_is_public_and_opens_in_a_fresh_process(device):
    rng = default_rng(np.arange(3))
    stored = pickle.dumps(rng, protocol=2)
    names = {name for code, name, _ in pickletools.genops(stored) if code.name == "GLOBAL"}
    assert names == {"sycl_kernels unpickle", "sycl_kernels.random Generator"}
    assert output_of(f"import pickle; print(pickle.loads({stored}).bytes(8))") == str(rng.bytes(8))


def test_bad_states():
    bits = sk.random.Philox4x32(5)
    before = bits.state
    with pytest.raises(ValueError, match="state of PCG64"):
        bits.state = np.random.PCG64().state
    with pytest.raises(ValueError, match=r"from 0 to 2\*\*64 - 1"):
        bits.state = before | {"position": 2**64}
    with pytest.raises(TypeError, match="not tuple"):
        sk.random.set_state(np.random.get_state())
    assert bits.state == before


def test_where_draws_go(device):
    if device.sycl_device.partition_max_sub_devices < 2:
        pytest.skip("needs a device that splits")
    other = device.partition(2)[0]
    free, bound, x = default_rng(6), default_rng(6, device=other), sk.ones(2, device=other)
    assert_same(bound.random(9), sk.asnumpy(free.random(9)))
    assert (free.device, free.random().device) == (device, device)
    assert bound.normal([1, 2]).device is copy.deepcopy(bound).integers(5).device is other
    assert free.normal(x).device is free.permutation(x).device is other
    assert pickle.loads(pickle.dumps(bound)).device is device
    with sk.use_device(other):
        assert free.random().device is sk.random.rand().device is other
    for call in lambda: bound.normal(sk.ones(2)), lambda: free.normal(sk.ones(2), x):
        with pytest.raises(ValueError, match="move it with to_device"):
            call()


def test_the_functions_share_one_seeded_generator(device):
    rng = default_rng(7)
    sk.random.seed(7)
    for ours, expected in [
        (sk.random.rand(2, 3), rng.random((2, 3))),
        (sk.random.randn(), rng.standard_normal()),
        (sk.random.ranf(4), rng.random(4)),
        (sk.random.randint(5, size=9, dtype="u1"), rng.integers(5, size=9, dtype="u1")),
        (sk.random.randint([1, 2], 50), rng.integers([1, 2], 50)),
        (sk.random.uniform(0, -2, 3), -2 * rng.random(3)),
        (sk.random.choice(9, 3, False), rng.choice(9, 3, False)),
    ]:
        assert_same(ours, sk.asnumpy(expected))


def parameters(function):
    try:
        return [name for name in inspect.signature(function).parameters if name != "self"]
    except ValueError:
        pytest.skip("this NumPy does not say")


@pytest.mark.parametrize("name", [name for name in sk.random.__all__ if name.islower()])
def test_functions_take_numpys_arguments(name):
    theirs = [each for each in parameters(getattr(np.random, name)) if "args" not in each]
    assert parameters(getattr(sk.random, name))[: len(theirs)] == theirs


@pytest.mark.parametrize("name", [name for name in dir(sk.random.Generator) if name[0] != "_"])
def test_methods_take_numpys_arguments(name):
    if callable(method := getattr(sk.random.Generator, name)):
        assert parameters(method) == parameters(getattr(np.random.Generator, name))
