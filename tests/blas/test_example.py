import runpy
from pathlib import Path

import sycl_kernels as sk


def test_pca_agrees_with_numpy_on_each_device(capsys):
    runpy.run_path(str(Path(__file__).parents[2] / "examples" / "pca.py"), run_name="__main__")
    lines = capsys.readouterr().out.splitlines()
    assert [line.split()[0] for line in lines] == [d.id for d in sk.devices() if d.usable]
    assert all("179.0, 163.7, 141.8" in line for line in lines)
