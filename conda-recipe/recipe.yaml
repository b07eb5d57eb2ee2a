# rattler-build build --recipe conda-recipe -c conda-forge
# Add `--variant backend=cuda` to build one variant only.

context:
  version: "0.2.0"
  oneapi: "2025.3"
  nvidia: ${{ backend in ["cuda", "all"] }}
  amd: ${{ backend in ["hip", "all"] }}

package:
  name: sycl-kernels
  version: ${{ version }}

source:
  path: ..

build:
  number: 0
  string: ${{ backend }}_py${{ python | version_to_buildstring }}_${{ hash }}_0
  script:
    file: build.sh
    env:
      SYCL_KERNELS_BACKEND: ${{ backend }}
  python:
    entry_points:
      - sycl-kernels = sycl_kernels.cli:main

requirements:
  build:
    - dpcpp_linux-64 ${{ oneapi }}.*
    - gxx_linux-64 12.*
    - sysroot_linux-64 2.28.*
    - cmake >=3.27
    - ninja >=1.11
    - if: nvidia
      then:
        - cuda-nvcc-tools 12.9.*
        - cuda-nvvm-tools 12.9.*
        - cuda-cudart-dev_linux-64 12.9.*
        - cuda-crt-dev_linux-64 12.9.*
    - if: amd
      then: rocm-device-libs 6.4.3.*
  host:
    - python
    - pip
    - setuptools >=77
    - scikit-build-core >=1.2,<2
    - nanobind >=3.1,<4
    - filelock >=3.12
    - platformdirs >=4
    - mkl-include ${{ oneapi }}.*
    - onemkl-sycl-include ${{ oneapi }}.*
    - tbb-devel >=2022,<2023
  run:
    - python
    - numpy >=2.1
    - dpctl >=0.21.1,<0.22
    - dpnp >=0.19.1,<0.20
    - intel-sycl-rt ${{ oneapi }}.*
    - intel-opencl-rt ${{ oneapi }}.*
    - onemkl-sycl-blas ${{ oneapi }}.*
    - packaging >=23
    - filelock >=3.12
    - platformdirs >=4
    - py-rattler >=0.30,<1
    - tqdm >=4.66

tests:
  - script:
      - sycl-kernels selftest

about:
  summary: Fast arrays and your own SYCL kernels on Intel, NVIDIA and AMD devices, from one binary
  license: Apache-2.0
  license_file: LICENSE
