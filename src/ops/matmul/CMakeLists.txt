target_sources(sk_ops PRIVATE batches.cpp gemm.cpp)
target_link_libraries(sk_ops PRIVATE sk_blas)
