import numpy as np
import pytest

from sycl_kernels._native import fhe as native


@pytest.fixture
def rng():
    return np.random.default_rng(3)


@pytest.fixture
def routes(device):
    """Iterating over the result forces each of the device's ways to multiply in turn."""

    class Routes:
        def __iter__(self):
            for route in native.Route:
                if native.has_route(device.engine, route):
                    native.force_route(route)
                    yield route.name
            native.force_route(None)

    yield Routes()
    native.force_route(None)
