from pathlib import Path

import numpy as np
import pytest
from processes import command_json, python

from sycl_kernels.cli.bench.libraries import Library, libraries_for
from sycl_kernels.cli.bench.measure import Case, measure


def test_the_command_compares_and_draws(device, tmp_path):
    chart = tmp_path / "chart.svg"
    options = ("--only", "AXIS=0", "--scale", "0.02", "--chart", chart)
    status, results = command_json("bench", device.id, *options)
    ((row,),) = results.values()
    assert status == 0 and row["case"].startswith("sum(x, axis=0)") and "ours" in row["seconds"]
    assert device.id in chart.read_text()


def test_the_sweep_has_a_case_for_every_function():
    sweep = Path(__file__).parents[1] / "benchmarks" / "sweep.py"
    done = python(sweep, "--only", "swapaxes", "--sides", "4", "--steps", "1")
    assert done.returncode == 0 and "swapaxes" in done.stdout, done.stderr


def test_bad_options_are_refused_before_any_timing():
    for options in ("--only", "nothing"), ("--scale", "99"), ("--chart", "chart.txt"):
        status, result = command_json("bench", *options)
        assert status == 1 and options[1] in result["error"]


def test_a_wrong_result_is_not_timed_as_right(device):
    libraries = libraries_for(device)[0], Library("numpy", np, np.array, np.array, lambda: None)
    case = Case("wrong", "x + 1", lambda: {"x": np.ones(9)}, {"ours": "x + 2"})
    with pytest.raises(ArithmeticError, match="differs from that of numpy"):
        measure(case, libraries, budget=0.001)
