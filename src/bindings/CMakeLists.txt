find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
sk_find_folder(nanobind_DIR nanobind nanobind-config.cmake)
find_package(nanobind CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
nanobind_add_module(_native NOMINSIZE NB_SUPPRESS_WARNINGS ${sources})
sk_set_up_target(_native "." "$ORIGIN/lib")

target_link_libraries(_native PRIVATE sk_core sk_ops sk_libraries)
