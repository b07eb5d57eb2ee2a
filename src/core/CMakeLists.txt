sk_add_library(core SYCL
  SOURCES array.cpp blocking.cpp device.cpp library.cpp pool.cpp sharing.cpp transfer.cpp)
