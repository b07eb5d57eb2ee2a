"""Every public name is documented, and the examples in the docstrings run."""

import doctest
import importlib.util
import inspect
import pydoc
from functools import cached_property

import numpy as np
import pytest

import sycl_kernels as sk
from sycl_kernels import kernels, toolchain


def has(module):
    return importlib.util.find_spec(module) is not None


def public_objects():
    modules = [sk, sk.blas, sk.fft, sk.fhe, kernels, sk.linalg, sk.memory, sk.random]
    modules += [sk.dask] if has("distributed") else []
    for module in modules:
        prefix = module.__name__.replace("sycl_kernels", "sk")
        yield prefix, module
        for name in module.__all__:
            value = getattr(module, name)
            if callable(value):
                yield f"{prefix}.{name}", value
            if inspect.isclass(value):
                yield from ((f"{prefix}.{name}.{key}", member) for key, member in members(value))


def members(kind):
    for base in kind.__mro__:
        if base.__module__.startswith("sycl_kernels"):
            for name, member in vars(base).items():
                is_documentable = isinstance(member, property | cached_property) or callable(member)
                if is_documentable and not name.startswith("_"):
                    yield name, getattr(kind, name)


OBJECTS = dict(public_objects())
EXAMPLES = {inspect.getdoc(value) or "": name for name, value in reversed(OBJECTS.items())}
EXAMPLES = {name: text for text, name in reversed(EXAMPLES.items()) if ">>>" in text}


def lacking_sections(name, value):
    text = inspect.getdoc(value) or ""
    is_function = inspect.isfunction(value) and not inspect.isclass(
        OBJECTS[name.rpartition(".")[0]]
    )
    if not is_function:
        return [] if text else ["a docstring"]
    signature = inspect.signature(value)
    wanted = [">>>", *(f"{parameter}:" for parameter in signature.parameters)]
    wanted += ["Returns:"] * (signature.return_annotation not in (None, "None"))
    return [part for part in wanted if part not in text]


def test_every_name_is_documented():
    lacking = {name: lacking_sections(name, value) for name, value in OBJECTS.items()}
    assert {name: parts for name, parts in lacking.items() if parts} == {}


@pytest.mark.parametrize("name", EXAMPLES)
def test_examples(name, tmp_path, monkeypatch):
    text = EXAMPLES[name]
    if "dpnp" in text and not has("dpnp"):
        pytest.skip("needs dpnp")
    if any(word in text for word in ("compile(", "is_fused(", ".build(")):  # noqa: SIM102
        if not toolchain.has_toolchain(kernels.choose_targets()):
            pytest.skip("there is no compiler here")
    monkeypatch.chdir(tmp_path)
    example = doctest.DocTestParser().get_doctest(text, {"sk": sk, "np": np}, name, None, None)
    report = []
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    assert not runner.run(example, out=report.append).failed, "".join(report)


def test_the_package_lists_its_names_and_version():
    namespace = {}
    exec("from sycl_kernels import *", namespace)
    assert {"Array", "asarray", "exp", "fuse", "DeviceGroup", "fhe", "pi"} <= set(namespace)
    assert {name for name in dir(sk) if name[0] != "_"} == set(sk.__all__)
    assert sk.__version__ == sk.build_info()["version"]


def test_help_gives_a_tour_and_every_function():
    text = pydoc.plain(pydoc.render_doc(sk))
    assert all(word in text for word in ("ONEAPI_DEVICE_SELECTOR", "exp(x", "class Array", "fuse("))
