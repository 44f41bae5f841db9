# The compiled library: static, or shared with BUILD_SHARED_LIBS.
#
# Each large operator's .ipp files are one translation unit. The other operators share one, and so do the
# layers below the graph: parsing the headers would take longer than compiling them.
file(GLOB_RECURSE definitions RELATIVE "${PROJECT_SOURCE_DIR}/include" CONFIGURE_DEPENDS
  "${PROJECT_SOURCE_DIR}/include/*.ipp")
set(units "")
foreach(definition IN LISTS definitions)
  set(unit runtime)
  if(definition MATCHES "/(graph|convolution|pool|resample|rows)/")
    set(unit ${CMAKE_MATCH_1})
  elseif(definition MATCHES "/(matmul|attention|gather|grid_sample)/")
    set(unit products)
  elseif(definition MATCHES "/ops/")
    set(unit operators)
  endif()
  string(APPEND tenslet_unit_${unit} "#include <${definition}>\n")
  list(APPEND units ${unit})
endforeach()
list(REMOVE_DUPLICATES units)

add_library(tenslet)
foreach(unit IN LISTS units)
  file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/units/${unit}.cpp" CONTENT "${tenslet_unit_${unit}}")
  target_sources(tenslet PRIVATE "${PROJECT_BINARY_DIR}/units/${unit}.cpp")
endforeach()
target_link_libraries(tenslet PUBLIC tenslet_header_only)
target_compile_definitions(tenslet PUBLIC TENSLET_COMPILED)
set_target_properties(tenslet PROPERTIES
  POSITION_INDEPENDENT_CODE ON
  WINDOWS_EXPORT_ALL_SYMBOLS ON
  CXX_SCAN_FOR_MODULES OFF
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
# A project that links only tenslet::header_only does not wait for it.
if(NOT TENSLET_INSTALL)
  set_target_properties(tenslet PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

if(MSVC)
  target_compile_options(tenslet PRIVATE /fp:precise)
else()
  target_compile_options(tenslet PRIVATE
    # These follow the flags of a project that adds tenslet as a folder, and so overrule them.
    -fno-fast-math -ffp-contract=off
    # A kernel's argument that a planner leaves out would silently be 0.
    -Werror=missing-field-initializers
    # Calls are timed in microseconds, so no build type still means an optimised library.
    $<$<CONFIG:>:-O2> -fno-semantic-interposition)
endif()
