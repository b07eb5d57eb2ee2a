sk_add_library(core SYCL
  SOURCES array.cpp blocking.cpp buffer.cpp device.cpp dims.cpp errors.cpp library.cpp
          native_stream.cpp pool.cpp sharing.cpp staging.cpp stream.cpp transfer.cpp)
