"""The public names that need the native module."""

# ruff: noqa: F403
from math import e as e
from math import inf as inf
from math import nan as nan
from math import pi as pi

from sycl_kernels import blas as blas
from sycl_kernels import memory as memory
from sycl_kernels._array.array import Array as Array
from sycl_kernels._array.creation.from_data import *
from sycl_kernels._array.creation.from_shape import *
from sycl_kernels._array.creation.matrices import *
from sycl_kernels._array.creation.ranges import *
from sycl_kernels._array.dtypes import *
from sycl_kernels._array.exchange import to_dpnp as to_dpnp
from sycl_kernels._array.from_dlpack import from_dlpack as from_dlpack
from sycl_kernels._array.functions import *
from sycl_kernels._array.indexing import *
from sycl_kernels._array.logic import *
from sycl_kernels._array.manipulation.joining import *
from sycl_kernels._array.manipulation.rearranging import *
from sycl_kernels._array.manipulation.shape import *
from sycl_kernels._array.manipulation.tiling import *
from sycl_kernels._array.manipulation.transposition import *
from sycl_kernels._array.mathematics.arithmetic import *
from sycl_kernels._array.mathematics.complex_numbers import *
from sycl_kernels._array.mathematics.extrema import *
from sycl_kernels._array.mathematics.rounding import *
from sycl_kernels._array.mathematics.sums import *
from sycl_kernels._array.overlap import *
from sycl_kernels._array.products import *
from sycl_kernels._array.searching import *
from sycl_kernels._array.sets import *
from sycl_kernels._array.sorting import *
from sycl_kernels._array.statistics import *
from sycl_kernels._devices import Device as Device
from sycl_kernels._devices import current_device as current_device
from sycl_kernels._devices import devices as devices
from sycl_kernels._devices import set_device as set_device
from sycl_kernels._devices import synchronize as synchronize
from sycl_kernels._devices import timer as timer
from sycl_kernels._devices import use_device as use_device
from sycl_kernels._libraries import libraries as libraries

newaxis = None
