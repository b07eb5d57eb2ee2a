"""Each layer uses only those below it, and no files depend on each other in a circle."""

import ast
import graphlib
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]

# From the bottom up, as in docs/architecture.md. Parts of one layer may use each other.
PYTHON_LAYERS = [
    "_errors _vendors _pickling _old_pickles",
    "toolchain",
    "_runtime",
    "_native",
    "_devices",
    "_libraries",
    "_modules",
    "_fusion",
    "_array",
    "blas memory kernels fhe linalg fft",
    "random",
    "_parallel dask",
    "_api __init__",
    "cli __main__",
]
CPP_LAYERS = ["include", "core", "libraries", "ops integer", "fhe linalg fft random", "bindings"]

# Only type checkers follow this import: the functions that make up `Array` also take one.
TYPES_ONLY = ("_array.types", "_array.array")


def module_name(path):
    parts = path.relative_to(ROOT / "sycl_kernels").with_suffix("").parts
    return ".".join(parts[:-1] if parts[-1] == "__init__" and parts[:-1] else parts)


def python_imports():
    """The modules that each imports, wherever the statement stands."""
    paths = {module_name(path): path for path in ROOT.glob("sycl_kernels/**/*.py")}

    def resolve(dotted):
        parts = dotted.split(".")[1:]
        prefixes = (".".join(parts[:length]) for length in range(len(parts), 0, -1))
        return next((name for name in prefixes if name in {*paths, "_native"}), "__init__")

    graph = {}
    for name, path in paths.items():
        named = []
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                named += [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom):
                package = path.relative_to(ROOT).parts[: -node.level] if node.level else ()
                base = ".".join(filter(None, [*package, node.module]))
                named += [f"{base}.{alias.name}" for alias in node.names]
        used = {resolve(each) for each in named if each.split(".")[0] == "sycl_kernels"}
        graph[name] = {other for other in used if (name, other) != TYPES_ONLY} - {name}
    return graph


def cpp_includes():
    """The same for C++, where a source and its header count as one."""

    def unit(path):
        parts = path.relative_to(ROOT).with_suffix("").parts
        return ".".join(parts[1:] if parts[0] == "src" else parts)

    graph = {}
    for path in [*ROOT.glob("src/**/*.[ch]pp"), *ROOT.glob("include/**/*.hpp")]:
        names = re.findall(r'^#include [<"](.+)[>"]', path.read_text(), re.M)
        folders = path.parent, ROOT / "src", ROOT / "include"
        headers = [folder / name for name in names for folder in folders]
        used = {unit(header.resolve()) for header in headers if header.is_file()}
        graph.setdefault(unit(path), set()).update(used - {unit(path)})
    return graph


def upward_edges(graph, layers):
    height = {part: index for index, layer in enumerate(layers) for part in layer.split()}
    return [
        f"{user} -> {used}"
        for user in graph
        for used in graph[user]
        if height[used.split(".")[0]] > height[user.split(".")[0]]
    ]


def test_python_uses_only_lower_layers():
    assert upward_edges(python_imports(), PYTHON_LAYERS) == []


def test_cpp_uses_only_lower_layers_and_the_adapter_stands_alone():
    graph = cpp_includes()
    adapter = {name for name in graph if name.startswith("adapter.")}
    assert all(graph.pop(name) <= adapter for name in adapter)
    assert upward_edges(graph, CPP_LAYERS) == []


@pytest.mark.parametrize("graph", [python_imports, cpp_includes])
def test_there_is_no_cycle(graph):
    assert len(list(graphlib.TopologicalSorter(graph()).static_order())) > 50


def test_cpp_imports_no_module_of_ours():
    sources = ROOT.glob("src/**/*.[ch]pp")
    assert [
        path.name for path in sources if re.search(r'"sycl_kernels[."]', path.read_text())
    ] == []
