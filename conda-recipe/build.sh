set -eu

# Everything comes from the recipe's requirements, and the flags from our own table.
export SYCL_KERNELS_OFFLINE=1
export SYCL_KERNELS_CXX=$BUILD_PREFIX/bin/icpx
export SYCL_KERNELS_ROCM_BITCODE=$BUILD_PREFIX/lib/amdgcn/bitcode
unset CFLAGS CPPFLAGS CXXFLAGS LDFLAGS CMAKE_ARGS ICPXCFG

# icpx wants CUDA in one folder, and conda spreads it out.
export SYCL_KERNELS_CUDA_PATH=$SRC_DIR/cuda
mkdir "$SYCL_KERNELS_CUDA_PATH"
ln -s "$BUILD_PREFIX"/{bin,nvvm,targets/x86_64-linux/include} "$SYCL_KERNELS_CUDA_PATH"
ln -s "$BUILD_PREFIX/targets/x86_64-linux/lib" "$SYCL_KERNELS_CUDA_PATH/lib64"

"$PYTHON" -m pip install . --no-build-isolation --no-deps --verbose
