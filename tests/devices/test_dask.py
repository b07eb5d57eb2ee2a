"""A real cluster of processes, on the loopback interface."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from processes import environment, python

import sycl_kernels as sk

distributed = pytest.importorskip("distributed")
da = pytest.importorskip("dask.array")
psutil = pytest.importorskip("psutil")
sk_dask = pytest.importorskip("sycl_kernels.dask")


@pytest.fixture(scope="module")
def members(request):
    gpus = [gpu for gpu in sk.devices("gpu") if gpu.usable]
    return (gpus[0], request.getfixturevalue("cpu")) if gpus else request.getfixturevalue("halves")


@pytest.fixture(scope="module")
def client(members):
    before = dict(os.environ)
    with (
        sk_dask.local_cluster(members) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        yield client
    # Dask leaves its workers' settings, such as one thread for BLAS, in this process.
    for name in set(os.environ) - set(before):
        del os.environ[name]


def by_hand(client, device):
    options = ["--host", "127.0.0.1", "--no-dashboard", "--no-nanny", "--name", "by-hand"]
    preload = ["--preload", "sycl_kernels.dask", "--device", device]
    return ["-m", "dask", "worker", client.scheduler.address, *options, *preload]


def test_each_worker_is_a_process_with_its_own_device(client, members):
    found = client.run(lambda dask_worker: (dask_worker.name, sk.current_device().id, os.getpid()))
    assert {(name, id) for name, id, _ in found.values()} == {(m.id, m.id) for m in members}
    assert len({os.getpid(), *(pid for *_, pid in found.values())}) == 3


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
    "where": lambda x: np.where(x > 0.5, x, 0),
    "sum": lambda x: x.sum(),
    "mean": lambda x: x.mean(axis=0),
    "std": lambda x: x.std(axis=1),
    "max": lambda x: x.max(axis=1, keepdims=True),
    "matmul": lambda x: x @ x.T,
    "tensordot": lambda x: np.tensordot(x, x, axes=(0, 0)),
    "concatenate": lambda x: np.concatenate([x, x[1:].astype(np.float64)]),
    "reshape": lambda x: x.reshape(-1),
    "cumsum": lambda x: x.cumsum(axis=0),
}


@pytest.mark.parametrize("expression", EXPRESSIONS.values(), ids=EXPRESSIONS)
def test_dask_array_with_our_chunks(client, expression):
    host = np.random.default_rng(0).random((12, 10), dtype=np.float32)
    lazy = expression(sk_dask.to_device(da.from_array(host, chunks=(5, 6))))
    result = lazy.compute(scheduler=client)
    assert isinstance(result, sk.Array)
    assert_allclose(sk.asnumpy(result), expression(host), rtol=1e-5)


def test_from_our_array_to_host_chunks(client):
    lazy = sk_dask.to_host(da.from_array(sk.arange(10), chunks=4).rechunk(3) * 2)
    assert_array_equal(lazy.compute(scheduler=client), 2 * np.arange(10), strict=True)


def test_no_result_is_lost_when_a_worker_is_killed_halfway(client, members):
    random = np.random.default_rng(1)
    words = random.integers(2**64, size=(16, 3, 9), dtype=np.uint64)
    lwes = random.integers(2**64, size=(8, 10, 17), dtype=np.uint64)
    key = sk.fhe.KeyswitchKey(words, base_log=4)
    remote_key = client.scatter(key, broadcast=True, hash=False)
    victim = members[1].id
    go_on = distributed.Event("go-on", client)

    def switch(shard, key, gate):
        if gate:
            distributed.Event(gate).wait(timeout=120)
        return sk.fhe.keyswitch(shard, key)

    def submit(shards, gate):
        place = {"workers": victim, "allow_other_workers": True}
        return [client.submit(switch, shard, remote_key, gate, **place) for shard in shards]

    finished = submit(lwes[:4], None)
    distributed.wait(finished, timeout=120)
    unfinished = submit(lwes[4:], go_on.name)
    os.kill(client.cluster.workers[victim].pid, signal.SIGKILL)
    go_on.set()

    for shard, result in zip(lwes, client.gather(finished + unfinished), strict=True):
        assert_array_equal(sk.asnumpy(result), sk.asnumpy(sk.fhe.keyswitch(shard, key)))
    restarted = client.submit(lambda: sk.current_device().id, workers=victim)
    assert restarted.result(timeout=120) == victim


def test_a_worker_started_by_hand(client, members):
    command = [sys.executable, *by_hand(client, members[1].id)]
    with subprocess.Popen(command, env=environment(), stderr=subprocess.DEVNULL) as worker:
        try:
            there = client.submit(lambda: sk.zeros(1).device.id, workers="by-hand")
            assert there.result(timeout=120) == members[1].id
        finally:
            worker.terminate()


def test_a_worker_with_no_such_device_does_not_start(client):
    done = python(*by_hand(client, "gpu:99"))
    assert done.returncode == 2
    assert "no device matches 'gpu:99'" in done.stderr


def test_the_example():
    done = python(Path(__file__).parents[2] / "examples" / "dask_keyswitch.py", "--lwes", 1030)
    assert done.returncode == 0, done.stderr
    assert "Switched 1030 LWEs" in done.stdout
