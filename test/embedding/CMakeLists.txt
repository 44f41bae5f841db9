# Every function of <CL/cl.h> gets a macro that sends its calls through shim.hpp.
file(STRINGS "${OpenCL_INCLUDE_DIR}/CL/cl.h" calls REGEX "^cl[A-Za-z0-9]+\\(")
list(TRANSFORM calls REPLACE "^(cl[A-Za-z0-9]+).*" "#define \\1 (shim::call<\\1>{\"\\1\"})\n")
string(JOIN "" macros ${calls})
file(CONFIGURE OUTPUT shim_macros.hpp CONTENT "${macros}")

# The macros must reach the library's code too.
tenslet_add_test(embedding HEADER_ONLY)
target_include_directories(test_embedding PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_compile_options(test_embedding PRIVATE "-include${CMAKE_CURRENT_SOURCE_DIR}/shim.hpp")
# PoCL then offers two devices.
set_tests_properties(embedding embedding_long PROPERTIES ENVIRONMENT "POCL_DEVICES=pthread basic")
tenslet_leave_kernels_unoptimized(embedding embedding_long)
