"""The manual's examples run, page by page, and its links lead somewhere."""

import re
import runpy
from pathlib import Path

import pytest
from processes import output_of

import sycl_kernels as sk
from sycl_kernels import kernels, toolchain

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def code_of(page):
    return "".join(re.findall(r"^```python\n(.*?)^```", page.read_text(), re.M | re.S))


@pytest.mark.parametrize("page", list(filter(code_of, PAGES)), ids=lambda page: page.name)
def test_examples_run(page):
    code = code_of(page)
    if re.search(r"sk\.compile|is_fused", code) and not toolchain.has_toolchain(
        kernels.choose_targets()
    ):
        pytest.skip("there is no compiler here")
    assert output_of(f"{code}\nprint('\\nend')").endswith("end")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings]


def test_kmeans_agrees_with_numpy_on_each_device(capsys):
    runpy.run_path(str(ROOT / "examples" / "kmeans.py"), run_name="__main__")
    agreed = capsys.readouterr().out.count("agrees with NumPy")
    assert agreed == sum(device.usable for device in sk.devices())
