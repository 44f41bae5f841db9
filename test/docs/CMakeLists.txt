# The programs that the docs show compile, and print what the docs say.
set(blocks "${CMAKE_CURRENT_SOURCE_DIR}/blocks.sh")
set(tutorial "${PROJECT_SOURCE_DIR}/docs/tutorial.md")

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${tutorial}")
execute_process(COMMAND "${blocks}" cpp "${tutorial}" OUTPUT_VARIABLE program COMMAND_ERROR_IS_FATAL ANY)
file(CONFIGURE OUTPUT tutorial.cpp @ONLY CONTENT "@program@")
tenslet_add_program(tenslet-tutorial SOURCES "${CMAKE_CURRENT_BINARY_DIR}/tutorial.cpp")
add_test(NAME tutorial
  COMMAND bash -o pipefail -c [["$0" | diff - <("$1" text "$2")]] $<TARGET_FILE:tenslet-tutorial> "${blocks}" "${tutorial}")

if(TARGET tenslet-readme)
  add_test(NAME readme
    COMMAND bash -c [["$1" cpp README.md | diff - examples/readme/main.cpp && test "$("$0")" = -0.30]]
      $<TARGET_FILE:tenslet-readme> "${blocks}"
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
endif()
