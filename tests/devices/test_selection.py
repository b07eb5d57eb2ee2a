import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import sycl_kernels as sk


@pytest.fixture(autouse=True)
def default():
    yield sk.current_device()
    sk.set_device(None)


def test_the_default_is_usable_and_a_gpu_if_there_is_one(default):
    assert default.usable
    assert (default.kind == "gpu") == any(gpu.usable for gpu in sk.devices("gpu"))


def test_precedence(default, cpu, halves):
    first, second = halves
    sk.set_device(first)
    assert sk.zeros(1).device is first
    with sk.use_device(second.id) as entered:
        assert entered is second
        assert sk.zeros(1).device is second
        x = sk.zeros(1, device=cpu)
        assert x.device is (x + 1).device is cpu
    sk.set_device(None)
    assert sk.zeros(1).device is default


def test_scopes_nest_and_unwind_on_error(default, halves):
    outer = sk.use_device(halves[0])
    with outer:
        with pytest.raises(KeyError), sk.use_device(halves[1]), outer:
            assert sk.current_device() is halves[0]
            raise KeyError
        assert sk.current_device() is halves[0]
    assert sk.current_device() is default


def test_a_bad_choice_changes_nothing(default):
    with pytest.raises(sk.DeviceError):
        sk.set_device("cpu:99")
    with pytest.raises(sk.DeviceError), sk.use_device("cpu:99"):
        pass
    assert sk.current_device() is default


def test_a_scope_is_local_to_its_thread_and_set_device_is_not(cpu, halves):
    both_inside = threading.Barrier(2, timeout=60)

    def look(part):
        with sk.use_device(part):
            both_inside.wait()
            inside = sk.current_device()
            both_inside.wait()
        return inside, sk.current_device()

    sk.set_device(cpu)
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(look, halves)) == [(part, cpu) for part in halves]


def test_a_scope_is_local_to_its_task(halves):
    async def look():
        await asyncio.sleep(0)
        return sk.current_device()

    async def both():
        return await asyncio.gather(*(sk.use_device(part)(look)() for part in halves))

    assert tuple(asyncio.run(both())) == halves


def test_decorated_function(default, halves):
    @sk.use_device(halves[1])
    def nested(depth):
        """Kept."""
        return [*(nested(depth - 1) if depth else []), sk.current_device()]

    assert nested(2) == [halves[1]] * 3
    assert (nested.__name__, nested.__doc__) == ("nested", "Kept.")
    assert sk.current_device() is default


def test_a_decorated_generator_keeps_its_device_to_itself(default, halves):
    seen = []

    @sk.use_device(halves[0])
    def steps():
        try:
            seen.append((yield sk.current_device()))
            yield sk.current_device()
        finally:
            seen.append(sk.current_device())

    generator = steps()
    assert next(generator) is halves[0]
    assert sk.current_device() is default
    assert generator.send("sent") is halves[0]
    generator.close()
    assert seen == ["sent", halves[0]]


def test_an_async_generator_is_refused():
    async def steps():
        yield

    with pytest.raises(TypeError, match="async generator"):
        sk.use_device("cpu")(steps)
