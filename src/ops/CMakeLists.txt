sk_add_library(ops
  SOURCES plan.cpp scalar.cpp copy/copy.cpp elementwise/elementwise.cpp index/index.cpp
          matmul/batches.cpp matmul/gemm.cpp reduce/reduce.cpp scan/scan.cpp sort/sort.cpp
  LINK sk_core sk_libraries)

# A library for each file, since a link compiles all of its library's kernels again.
foreach(family copy index reduce scan sort)
  sk_add_kernels(${family} SOURCES ${family}/kernels.cpp)
endforeach()
foreach(family arithmetic comparison transcendental)
  sk_add_kernels(${family} SOURCES elementwise/${family}.cpp)
endforeach()
