sk_add_library(ops
  SOURCES copy.cpp elementwise.cpp index.cpp plan.cpp reduce.cpp scalar.cpp scan.cpp sort.cpp
  LINK sk_core)

# A library for each file, since a link compiles all of its library's kernels again.
foreach(family arithmetic comparison copy index reduce scan sort transcendental)
  sk_add_library(${family} KERNELS SOURCES kernels/${family}.cpp)
endforeach()

add_subdirectory(matmul)
add_subdirectory(exact)
