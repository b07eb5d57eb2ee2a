"""A traced function as C++ source, with the description of how to call it."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from sycl_kernels import _native
from sycl_kernels._fusion.tracing import (
    REFUSAL,
    DType,
    Number,
    Reduced,
    Trace,
    Traced,
    Unfusable,
    Value,
    cpp_type,
    refuse,
)
from sycl_kernels._native import Reduction

ENTRY = "_fused"

_SOURCE = """#include <sycl_kernels/detail/fused.hpp>

namespace sk {{
struct Body : {base} {{
  static constexpr int kOperands = {operands}, kWidth = {width};
  Words scalars[{scalars}];

  template <class Cursor>
  SK_INLINE auto {head} const {{
    {statements}
  }}
}};
}}  // namespace sk

SK_EXPORT_AS({entry}, sk::launch_fused<sk::Body>);
"""


class ArrayOf(NamedTuple):
    """Stands for an array argument in tracing."""

    dtype: DType


class Program(NamedTuple):
    source: str
    calling: dict[str, Any]
    """Plain data, which a saved kernel keeps beside its code."""
    origins: set[int]
    """The places of the arrays that must be in one kind of memory, as all its results are."""


def _run(function: Callable[..., Any], args: Sequence[Any], trace: Trace) -> Any:
    stand_ins = list(args)
    for place, arg in enumerate(args):
        if isinstance(arg, ArrayOf):
            value = Value(f"x{place}", arg.dtype, frozenset([place]), place)
            stand_ins[place] = Traced(trace, value, is_argument=True)
        elif arg is not None and not isinstance(arg, bool):
            stand_ins[place] = Number(trace, place, type(arg))
    try:
        with np.errstate(all="raise", under="ignore"):  # A warning is due at every call.
            return function(*stand_ins)
    except Exception as error:
        is_refusal = type(error) is TypeError and _message(error).startswith(REFUSAL)
        if is_refusal or isinstance(error, Unfusable):
            raise
        raise Unfusable(f"tracing it raises {type(error).__name__}: {_message(error)}") from None


def _message(error: Exception) -> str:
    """Unlike `str`, this is safe for an error that holds a stand-in."""
    return next((part for part in error.args if isinstance(part, str)), "")


def _results_of(returned: Any, trace: Trace) -> list[Any]:
    results = list(returned) if isinstance(returned, tuple | list) else [returned]
    for result in results if len(results) else [returned]:
        if not isinstance(result, Traced | Reduced):
            kind = "number" if isinstance(result, Number) else type(result).__name__
            refuse(f"a result of type {kind}", "return arrays that are computed from the arguments")
        if isinstance(result, Reduced) and len(results) > 1:
            refuse("a reduction beside other results", "fuse a function for each")
    if type(returned) not in (tuple, list, Traced, Reduced):
        raise Unfusable(f"it returns a {type(returned).__name__}")
    returns_argument = any(isinstance(x, Traced) and x.is_argument for x in results)
    if returns_argument or len(set(map(id, results))) < len(results):
        raise Unfusable("it returns an argument, or one array twice")
    if trace.reductions > isinstance(results[0], Reduced):
        raise Unfusable("it has a reduction that it does not return")
    return results


def trace_program(function: Callable[..., Any], args: Sequence[Any], trace: Trace) -> Program:
    """`args` holds ArrayOf, numbers, and None or bools, which the function sees as they are."""
    returned = _run(function, args, trace)
    results = _results_of(returned, trace)
    values: list[Value] = [result.value for result in results]
    # Every array that a statement reads, though no result may depend on it.
    arrays = sorted(trace.arrays.union(*(value.arrays for value in values)))
    if not _native.fusion.can_hold(len(arrays) + len(values), len(trace.scalars)):
        raise Unfusable("it has too many arrays or numbers")
    reduced = results[0] if isinstance(results[0], Reduced) else None
    widest = max(item.dtype.itemsize for item in (*values, *(args[place] for place in arrays)))
    calling = {
        "signature": signature_of(args),
        "arrays": arrays,
        "scalars": [(place, dtype.name) for place, dtype in trace.scalars],
        "derived": trace.derived,
        "checks": trace.checks,
        "outputs": [(value.dtype.name, sorted(value.arrays)) for value in values],
        "container": type(returned).__name__ if isinstance(returned, tuple | list) else None,
        "width": min(16 // widest, 8 if reduced is None else 4),
        "reduction": None,
    }
    statements = [
        *(
            f"const auto x{place} = cursor.template load<{cpp_type(args[place].dtype)}>({operand});"
            for operand, place in enumerate(arrays)
        ),
        *(f"[[maybe_unused]] const auto {v} = {text};" for text, v in trace.statements.items()),
    ]
    if reduced is None:
        base, head, operands = (
            "Elementwise",
            "operator()(const Cursor& cursor)",
            len(arrays) + len(values),
        )
        statements += (f"cursor.store({i}, {v.name});" for i, v in enumerate(values, len(arrays)))
    else:
        base, terms = _reducer(reduced)
        head, operands = "terms(const Cursor& cursor, Index, Index)", len(arrays)
        statements.append(f"return {terms}({reduced.value.name});")
        calling["outputs"] = [(reduced.accumulator.name, sorted(reduced.value.arrays))]
        calling["reduction"] = reduced.reduction.name, reduced.axis, reduced.keepdims
        calling["conversions"] = reduced.conversions
    origins = (
        {arrays[0], *(value.origin or 0 for value in values)} if reduced is None else {*arrays}
    )
    source = _SOURCE.format(
        base=base,
        operands=operands,
        width=calling["width"],
        scalars=max(len(trace.scalars), 1),
        head=head,
        statements="\n    ".join(statements),
        entry=ENTRY,
    )
    return Program(source, calling, origins)


def signature_of(args: Sequence[Any]) -> list[str]:
    """What a kernel is specialised on, in words."""
    return [
        f"{arg.dtype} array"
        if isinstance(arg, ArrayOf)
        else repr(arg)
        if arg is None or isinstance(arg, bool)
        else f"numpy.{arg.dtype}"
        if isinstance(arg, np.generic)
        else type(arg).__name__
        for arg in args
    ]


def _reducer(reduced: Reduced) -> tuple[str, str]:
    """The body's base class, and the function that makes its terms."""
    element = cpp_type(reduced.accumulator)
    if reduced.reduction in (Reduction.sum, Reduction.prod):
        product = str(reduced.reduction is Reduction.prod).lower()
        return f"Accumulator<{element}, {product}>", f"convert_each<{element}>"
    smallest = str(reduced.reduction is Reduction.min).lower()
    return f"ExtremeOf<{element.removeprefix('Element<')[:-1]}, {smallest}>", "keys"
