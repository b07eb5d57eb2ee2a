target_sources(sk_ops PRIVATE linalg.cpp)

sk_add_kernels(linalg SOURCES small/gpu.cpp)
sk_add_kernels(linalg_cpu CODE spirv SOURCES small/cpu.cpp)
sk_add_kernels(linalg_tall SOURCES tall.cpp)
