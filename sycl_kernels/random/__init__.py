"""Random draws on a device, with NumPy's interface.

A seed gives the same bits, integers and uniforms on every device. They are not NumPy's for that
seed, and they can be predicted, so they are not for keys or other secrets.

    >>> rng = sk.random.default_rng(7)
    >>> rng.normal(size=(2, 3)).shape
    (2, 3)

The functions, such as `rand`, are the methods of one `RandomState`, which `seed` starts anew.
"""

from sycl_kernels._pickling import publish as _publish
from sycl_kernels.random._bits import Philox4x32
from sycl_kernels.random._generator import Generator, default_rng
from sycl_kernels.random._legacy import RandomState

__all__ = [
    "Generator", "Philox4x32", "RandomState", "beta", "binomial", "bytes", "chisquare", "choice",
    "default_rng", "exponential", "gamma", "get_state", "lognormal", "multivariate_normal",
    "normal", "permutation", "poisson", "rand", "randint", "randn", "random", "random_sample",
    "ranf", "sample", "seed", "set_state", "shuffle", "standard_exponential", "standard_gamma",
    "standard_normal", "standard_t", "uniform",
]  # fmt: skip

_shared = RandomState()

beta = _shared.beta
binomial = _shared.binomial
bytes = _shared.bytes
chisquare = _shared.chisquare
choice = _shared.choice
exponential = _shared.exponential
gamma = _shared.gamma
get_state = _shared.get_state
lognormal = _shared.lognormal
multivariate_normal = _shared.multivariate_normal
normal = _shared.normal
permutation = _shared.permutation
poisson = _shared.poisson
rand = _shared.rand
randint = _shared.randint
randn = _shared.randn
random = _shared.random
random_sample = ranf = sample = _shared.random_sample
seed = _shared.seed
set_state = _shared.set_state
shuffle = _shared.shuffle
standard_exponential = _shared.standard_exponential
standard_gamma = _shared.standard_gamma
standard_normal = _shared.standard_normal
standard_t = _shared.standard_t
uniform = _shared.uniform

_publish(globals())
