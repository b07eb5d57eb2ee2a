"""Which tool installed this package, so that a fix names that tool."""

import functools
import os
import sys
from fnmatch import fnmatchcase

from sycl_kernels._runtime import files


@functools.cache
def is_conda() -> bool:
    """Whether this is the conda package. A wheel in a conda environment is not."""
    records = files.entries(os.path.join(sys.prefix, "conda-meta"))
    return any(fnmatchcase(record, "sycl-kernels-[0-9]*.json") for record in records)


def install_command(*, pip: str, conda: str) -> str:
    return f"conda install -c conda-forge {conda}" if is_conda() else f"pip install {pip}"
