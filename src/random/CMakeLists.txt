target_sources(sk_ops PRIVATE source.cpp)

sk_add_kernels(random SOURCES kernels.cpp)
