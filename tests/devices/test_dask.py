"""A real cluster of processes, on the loopback interface."""

import contextlib
import os
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import simulated
from numpy.testing import assert_allclose, assert_array_equal
from processes import environment, python

import sycl_kernels as sk

distributed = pytest.importorskip("distributed")
da = pytest.importorskip("dask.array")
psutil = pytest.importorskip("psutil")
sk_dask = pytest.importorskip("sycl_kernels.dask")
threadpoolctl = pytest.importorskip("threadpoolctl")

BLAS_THREADS = os.environ.get("OPENBLAS_NUM_THREADS")


@pytest.fixture(scope="module")
def members(request):
    gpus = [gpu for gpu in sk.devices("gpu") if gpu.usable]
    return (gpus[0], request.getfixturevalue("cpu")) if gpus else request.getfixturevalue("halves")


@pytest.fixture(scope="module")
def client(members):
    with (
        sk_dask.local_cluster(members) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        yield client


def by_hand(client, device, *options):
    options = ["--host", "127.0.0.1", "--no-dashboard", "--name", "by-hand", *options]
    preload = ["--preload", "sycl_kernels.dask", "--device", device]
    return ["-m", "dask", "worker", client.scheduler.address, *options, *preload]


def devices_by_worker(client):
    return dict(client.run(lambda dask_worker: (dask_worker.name, sk.empty(1).device.id)).values())


def memory_limits(client):
    return dict(
        client.run(
            lambda dask_worker: (dask_worker.name, dask_worker.memory_manager.memory_limit)
        ).values()
    )


def blas_threads(client):
    def look(dask_worker):
        pools = threadpoolctl.ThreadpoolController().select(internal_api="openblas").info()
        return dask_worker.name, max((pool["num_threads"] for pool in pools), default=None)

    found = dict(client.run(look).values())
    if None in found.values():
        pytest.skip("needs a NumPy with OpenBLAS")
    return found


@pytest.fixture
def no_thread_limits(monkeypatch):
    for library in ("OMP", "MKL", "OPENBLAS"):
        monkeypatch.delenv(f"{library}_NUM_THREADS", raising=False)


def test_a_lone_worker_has_all_the_memory_and_a_given_limit_holds(cpu):
    for options, limit in [({}, distributed.system.MEMORY_LIMIT), ({"memory_limit": "2GB"}, 2e9)]:
        with sk_dask.local_cluster([cpu], **options) as cluster, cluster.get_client() as client:
            assert memory_limits(client) == {cpu.id: limit}


def test_the_workers_divide_the_memory(client):
    assert list(memory_limits(client).values()) == [distributed.system.MEMORY_LIMIT // 2] * 2


def test_a_broadcast_view_counts_each_element_once(device):
    from dask.sizeof import sizeof

    for shape in [(1000, 3), (1, 3), (0, 3)]:
        view = sk.broadcast_to(sk.ones(3, sk.float32), shape)
        assert sizeof(view) == sizeof(np.broadcast_to(np.ones(3, np.float32), shape))


def test_chunks_on_a_gpu_do_not_spill_for_the_hosts_limit():
    code = """
        import dask, sycl_kernels as sk
        from sycl_kernels.dask import local_cluster
        dask.config.set({"distributed.worker.memory.target": 0.001})
        with local_cluster(["cuda:0"], memory_limit="4GB") as cluster:
            with cluster.get_client() as client:
                chunk = client.submit(sk.empty, 2**23, sk.uint8)
                client.submit(len, chunk).result()
                print(*client.run(lambda dask_worker: len(dask_worker.data.disk)).values())
                print(client.nbytes(summary=False)[chunk.key])
    """
    assert simulated.run(code, "cuda").split() == ["0", str(2**23)]


def test_each_worker_starts_and_restarts_with_its_own_blas_threads(no_thread_limits, cpu, halves):
    members, before = [halves[0], cpu], dict(os.environ)
    cores = {member.id: member.sycl_device.max_compute_units for member in members}
    with sk_dask.local_cluster(members) as cluster, cluster.get_client() as client:
        limits = blas_threads(client)
        assert limits[halves[0].id] <= cores[halves[0].id]
        assert limits[cpu.id] > 1
        client.restart()
        assert blas_threads(client) == limits
        assert dict(os.environ) == before


@pytest.mark.parametrize("name", ["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"])
@pytest.mark.parametrize("source", ["option", "environment"])
def test_the_users_thread_limit_holds(no_thread_limits, monkeypatch, cpu, name, source):
    if source == "environment":
        monkeypatch.setenv(name, "1")
    env = {name: 1} if source == "option" else {}
    with sk_dask.local_cluster([cpu], env=env) as cluster, cluster.get_client() as client:
        assert blas_threads(client) == {cpu.id: 1}


def test_each_worker_is_a_process_with_its_own_device(client, members):
    assert devices_by_worker(client) == {member.id: member.id for member in members}
    assert len({os.getpid(), *client.run(os.getpid).values()}) == 3


def test_the_cluster_does_not_limit_this_process_to_one_blas_thread(client):
    assert os.environ.get("OPENBLAS_NUM_THREADS") == BLAS_THREADS


def test_the_cluster_listens_on_loopback_alone(client):
    processes = map(psutil.Process, [os.getpid(), *client.run(os.getpid).values()])
    sockets = [s for process in processes for s in process.net_connections("tcp")]
    assert {s.laddr.ip for s in sockets if s.status == psutil.CONN_LISTEN} == {"127.0.0.1"}


def test_arrays_land_on_the_receivers_device(client, members):
    x = sk.arange(6, device=members[0])
    for member in members:
        future = client.submit(lambda x: (x.device.id, x + 1), x, workers=member.id, pure=False)
        there, result = future.result()
        assert there == member.id
        assert result.device is sk.current_device()
        assert_array_equal(sk.asnumpy(result), np.arange(1, 7))


EXPRESSIONS = {
    "elementwise": lambda x: np.exp(-x * x) * 2 + x[::-1],
    "where": lambda x: np.where(x > 0.5, x, np.ones_like(x)),
    "sum": lambda x: x.sum(),
    "mean": lambda x: x.mean(axis=0),
    "std": lambda x: x.std(axis=1),
    "argmax": lambda x: x.argmax(axis=0),
    "matmul": lambda x: x @ x.T,
    "tensordot": lambda x: np.tensordot(x, x, axes=(0, 0)),
    "concatenate": lambda x: np.concatenate([x, x[[7, 1, 3]]]),
    "reshape": lambda x: x.reshape(-1),
    "cumsum": lambda x: x.cumsum(axis=0),
}


def check_expression(expression, scheduler):
    host = np.random.default_rng(0).random((12, 10), dtype=np.float32)
    lazy = expression(sk_dask.to_device(da.from_array(host, chunks=(5, 6))))
    result = lazy.compute(scheduler=scheduler)
    assert isinstance(result, sk.Array)
    assert_allclose(sk.asnumpy(result), expression(host), rtol=1e-5)


@pytest.mark.parametrize("expression", EXPRESSIONS.values(), ids=EXPRESSIONS)
def test_dask_array_with_our_chunks(device, expression):
    check_expression(expression, "synchronous")


def test_dask_array_across_workers(client):
    check_expression(lambda x: (x @ x.T + x[::-1, :1]).sum(axis=0), client)


def test_from_our_array_to_host_chunks(client):
    lazy = sk_dask.to_host(da.from_array(sk.arange(10), chunks=4).rechunk(3) * 2)
    assert_array_equal(lazy.compute(scheduler=client), 2 * np.arange(10), strict=True)


def test_no_result_is_lost_when_a_worker_is_killed_halfway(client, members):
    random = np.random.default_rng(1)
    words = random.integers(2**64, size=(16, 3, 9), dtype=np.uint64)
    lwes = random.integers(2**64, size=(8, 10, 17), dtype=np.uint64)
    key = sk.fhe.KeyswitchKey(words, base_log=4)
    remote_key = sk_dask.Broadcast(client, key)
    victim = client.cluster.workers[members[1].id]
    go_on = distributed.Event("go-on", client)

    def switch(shard, key, gate):
        if gate:
            distributed.Event(gate).wait(timeout=120)
        return sk.fhe.keyswitch(shard, key.get())

    def submit(shards, gate):
        place = {"workers": victim.worker_address, "allow_other_workers": True}
        return [client.submit(switch, shard, remote_key, gate, **place) for shard in shards]

    finished = submit(lwes[:4], None)
    client.gather(finished)
    assert (victim.worker_address,) in map(tuple, client.who_has(finished).values())
    unfinished = submit(lwes[4:], go_on.name)
    os.kill(victim.pid, signal.SIGKILL)
    go_on.set()

    for shard, result in zip(lwes, client.gather(finished + unfinished), strict=True):
        assert_array_equal(sk.asnumpy(result), sk.asnumpy(sk.fhe.keyswitch(shard, key)))
    client.wait_for_workers(2, timeout=120)
    restarted = {"workers": members[1].id, "pure": False}
    assert client.submit(lambda: remote_key.get().device, **restarted).result() is members[1]


def test_a_broadcast_value_is_received_once_and_can_be_released(client, members):
    shared = sk_dask.Broadcast(client, sk.arange(3))

    def look():
        return shared.get().device, id(shared.get())

    for member in members:
        first, second = (client.submit(look, workers=member.id, pure=False) for _ in range(2))
        assert first.result() == second.result() == (member, first.result()[1])
    shared.release(client)
    with pytest.raises(ValueError, match="released"):
        client.submit(look, pure=False).result()


@contextlib.contextmanager
def worker_by_hand(client, device, *options):
    command = [sys.executable, *by_hand(client, device.id, *options)]
    with subprocess.Popen(command, env=environment(), stderr=subprocess.DEVNULL) as worker:
        try:
            client.wait_for_workers(3, timeout=120)
            yield
        finally:
            client.retire_workers(names=["by-hand"], close_workers=True)
            worker.terminate()


def test_a_worker_started_by_hand(client, members):
    with worker_by_hand(client, members[1], "--no-nanny", "--nthreads=1", "--memory-limit=2GB"):
        assert devices_by_worker(client)["by-hand"] == members[1].id
        assert memory_limits(client)["by-hand"] == 2e9


def test_a_worker_started_by_hand_has_its_devices_share(client, no_thread_limits, cpu):
    with worker_by_hand(client, cpu, "--nthreads", "1"):
        assert memory_limits(client)["by-hand"] == distributed.system.MEMORY_LIMIT
        assert blas_threads(client)["by-hand"] > 1 or cpu.sycl_device.max_compute_units == 1


def test_a_worker_with_no_such_device_does_not_start(client):
    done = python(*by_hand(client, "gpu:99"))
    assert done.returncode == 2
    assert "no usable device matches 'gpu:99'" in done.stderr


def test_the_example():
    done = python(Path(__file__).parents[2] / "examples" / "dask_keyswitch.py", "--lwes", 1030)
    assert done.returncode == 0, done.stderr
    assert "Switched 1030 LWEs" in done.stdout


def test_limits_that_a_plain_cluster_left_are_not_the_users(no_thread_limits, monkeypatch, cpu):
    for name, value in sk_dask.dask.config.get("distributed.nanny.pre-spawn-environ").items():
        monkeypatch.setenv(name, str(value))
    limits = sk_dask._nanny_options(cpu, {})["env"]
    assert limits["OPENBLAS_NUM_THREADS"] == str(cpu.sycl_device.max_compute_units)
