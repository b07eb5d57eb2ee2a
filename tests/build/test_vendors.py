"""One table knows the vendors, and everything else asks it."""

import ast
import re
from pathlib import Path

import pytest
from processes import python

from sycl_kernels._vendors import ARCHITECTURES, BACKENDS, DRIVERS, VENDORS
from sycl_kernels.toolchain import pins

ROOT = Path(__file__).parents[2]
PATTERNS = ("sycl_kernels/**/*.py", "cmake/*.py", "scripts/*.py", "scripts/sanitize", "setup.py")
MAY_NAME_VENDORS = {
    "sycl_kernels/_vendors.py": "is the table",
    "sycl_kernels/toolchain/pins.py": "names each vendor's conda packages",
    "sycl_kernels/_array/exchange/cuda.py": "speaks NVIDIA's own protocol",
    "sycl_kernels/_libraries/catalogue.py": "names the folders of src/libraries",
}
WORDS = {
    *(word.lower() for v in VENDORS.values() for word in (v.name, v.target, *v.nicknames)),
    *BACKENDS,
}


def vendors_named(source):
    """The strings that are just a vendor's name or an architecture, as a branch on one needs."""
    constants = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Constant))
    texts = (node.value for node in constants if isinstance(node.value, str))
    return [text for text in texts if text.lower() in WORDS or re.fullmatch(r"(sm_|gfx)\w*", text)]


def test_no_other_source_tells_the_vendors_apart():
    sources = {str(path.relative_to(ROOT)): path for glob in PATTERNS for path in ROOT.glob(glob)}
    naming = {name for name, path in sources.items() if vendors_named(path.read_text())}
    assert naming == set(MAY_NAME_VENDORS)


def test_the_table_needs_nothing_installed_or_built():
    assert python("-I", "-S", ROOT / "sycl_kernels" / "_vendors.py").returncode == 0


@pytest.mark.parametrize("vendor", VENDORS.values(), ids=VENDORS)
def test_the_build_has_what_a_row_promises(vendor):
    if vendor.kit:
        assert vendor.kit.component in pins.KITS
    if vendor.gpu_backend in DRIVERS:
        assert vendor.driver.adapter == f"libur_adapter_{vendor.gpu_backend}.so.0"
        call = f"sk_add_adapter({vendor.gpu_backend} {vendor.name})"
        assert call in (ROOT / "src" / "adapter" / "CMakeLists.txt").read_text()
    if known := ARCHITECTURES.get(vendor.name):
        assert {*known.defaults, *known.specialised} <= set(known.choices)
        assert f"set({known.option} " in (ROOT / "cmake" / "SyclKernelsOptions.cmake").read_text()
