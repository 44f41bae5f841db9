find_package(CLI11 CONFIG REQUIRED)

file(READ harness.cl harness)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS harness.cl)
file(CONFIGURE OUTPUT harness_source.hpp @ONLY
  CONTENT "inline constexpr const char* harness_source = R\"opencl(@harness@)opencl\";\n")

# Every .cpp file here is part of it. main.cpp holds the command line alone, so it outlives changes to the library.
tenslet_add_program(tenslet-bench LIBRARIES CLI11::CLI11)
tenslet_optimize_by_default(tenslet-bench)
target_include_directories(tenslet-bench PRIVATE "${CMAKE_CURRENT_BINARY_DIR}" ..)
set_source_files_properties(main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -O0)

add_test(NAME bench COMMAND tenslet-bench --filter convert-f32-f16 --calls 1)
add_test(NAME bench_unknown_filter COMMAND tenslet-bench --filter no-such-row)
set_tests_properties(bench_unknown_filter PROPERTIES PASS_REGULAR_EXPRESSION "no workload matches")
set_tests_properties(bench bench_unknown_filter PROPERTIES LABELS bench)
