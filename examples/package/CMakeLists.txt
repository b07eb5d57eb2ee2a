cmake_minimum_required(VERSION 3.27...4.1)
project(heat LANGUAGES NONE)

find_package(SyclKernels CONFIG REQUIRED)
sycl_kernels_add_module(stencil kernels/stencil.cpp DESTINATION heat)
