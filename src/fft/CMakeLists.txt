target_sources(sk_ops PRIVATE execute.cpp plans.cpp stage.cpp transform.cpp)

sk_add_kernels(fft SOURCES kernels.cpp)
