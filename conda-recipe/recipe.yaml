# docs/conda.md says how to build this, and what the variants are for.

context:
  version: "0.2.0"
  oneapi: "2025.3"
  build_number: 0
  nvidia: ${{ backend in ["cuda", "all"] }}
  amd: ${{ backend in ["hip", "all"] }}
  # Solvers take the highest build number that they can install: cuda where there is an NVIDIA
  # driver, and otherwise the variant that has every back end.
  preference: ${{ 200 if backend == "cuda" else 100 if backend == "all" else 0 }}
  cublas: libcublas >=12.4,<14
  cusolver: libcusolver >=11.6,<13
  cufft: libcufft >=11.2,<13

package:
  name: sycl-kernels
  version: ${{ version }}

source:
  path: ..

build:
  number: ${{ preference + build_number }}
  string: ${{ backend }}_py${{ python | version_to_buildstring }}_${{ hash }}_${{ build_number }}
  script:
    file: build.sh
    env:
      SYCL_KERNELS_BACKEND: ${{ backend }}
      # Comma lists. Empty ones mean the defaults.
      SYCL_KERNELS_CUDA_ARCH: ${{ env.get("SYCL_KERNELS_CUDA_ARCH", default="") }}
      SYCL_KERNELS_HIP_ARCH: ${{ env.get("SYCL_KERNELS_HIP_ARCH", default="") }}
  dynamic_linking:
    missing_dso_allowlist: ["libmkl_*"]  # oneMKL's SYCL parts are optional.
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
    - scikit-build-core >=1.1.1,<2
    - nanobind >=2.12,<4
    - filelock >=3.12
    - platformdirs >=4
    - tbb-devel >=2022,<2023
  run:
    - python
    - numpy >=2.1
    - dpctl >=0.21.1,<0.22
    - intel-sycl-rt ${{ oneapi }}.*
    - intel-opencl-rt ${{ oneapi }}.*
    - libopenblas >=0.3.30
    - mkl ${{ oneapi }}.*
    - packaging >=23
    - filelock >=3.12
    - platformdirs >=4
    - py-rattler >=0.26,<1
    - tqdm >=4.66
    - if: backend == "cuda"
      then:
        - __cuda >=12
        - ${{ cublas }}
        - ${{ cusolver }}
        - ${{ cufft }}
  run_constraints:
    - dpnp >=0.19.1,<0.20
    - onemkl-sycl-blas ${{ oneapi }}.*
    - onemkl-sycl-dft ${{ oneapi }}.*
    - onemkl-sycl-lapack ${{ oneapi }}.*
    - if: backend == "all"
      then:
        - ${{ cublas }}
        - ${{ cusolver }}
        - ${{ cufft }}

tests:
  # The cuda variant installs only where there is a driver, or one is feigned.
  - if: backend != "cuda" or env.exists("CONDA_OVERRIDE_CUDA")
    then:
      script:
        - sycl-kernels selftest

about:
  summary: Fast arrays and your own SYCL kernels on Intel, NVIDIA and AMD devices, from one binary
  license: Apache-2.0
  license_file: LICENSE
