"""Ctrl-C ends a wait while the device is still busy, and the process carries on."""

from processes import output_of

CODE = """
import os, signal, threading, time
import sycl_kernels as sk

sk.set_device({device!r})
signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job inherits "ignore".
engine = sk.current_device().engine
x = sk.ones(2**28 if sk.current_device().kind == "gpu" else 2**23)

def step():
    sk.pow(x, x, out=x)

def seconds_per_step():
    start = time.perf_counter()
    step()
    sk.synchronize()
    return time.perf_counter() - start

steps = min(900, int(1 / min(seconds_per_step() for _ in range(3))) + 2)
waits = [sk.synchronize, lambda: float(x[0]), lambda: sk.asnumpy(x)]
for _ in range(steps):
    step()
end = engine.mark()
for wait in waits:
    try:
        threading.Timer(0.01, os.kill, (os.getpid(), signal.SIGINT)).start()
        wait()
        time.sleep(60)
    except KeyboardInterrupt:
        print("idle" if end.done() else "busy")
print(float(sk.max(x)))
"""


def test_ctrl_c_during_a_long_wait(device):
    assert output_of(CODE.format(device=device.id)).split() == ["busy", "busy", "busy", "1.0"]


def test_other_threads_run_while_a_signal_handler_waits(device):
    code = f"""
        import signal, threading, time
        import sycl_kernels as sk
        x = sk.ones(2**27 if {device.kind!r} == "gpu" else 2**22, device={device.id!r})
        ticks, seen = [], []

        def queue_work():
            for _ in range(100):
                sk.sin(x, out=x)

        def tick():
            while True:
                ticks.append(time.sleep(0.001))

        def handler(*_):
            queue_work()
            before = len(ticks)
            sk.synchronize()
            seen.append(len(ticks) - before)

        threading.Thread(target=tick, daemon=True).start()
        signal.signal(signal.SIGALRM, handler)
        queue_work()
        signal.setitimer(signal.ITIMER_REAL, 0.005)
        sk.synchronize()
        print(seen[0] > 2)
    """
    assert output_of(code) == "True"
