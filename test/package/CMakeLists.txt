# Each way of using tenslet from another project. Those that compile the library anew are long.
set(ways find_package pkg_config header_only install_and_cpack add_subdirectory fetch_content)
if(TENSLET_ONNX)
  list(APPEND ways onnx_component)
endif()
foreach(way IN LISTS ways)
  add_test(NAME package_${way} COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/consume.sh" ${way} "${PROJECT_BINARY_DIR}")
  set_tests_properties(package_${way} PROPERTIES LABELS "package;long" COST 32
    ENVIRONMENT "CXX=${CMAKE_CXX_COMPILER};CMAKE_GENERATOR=${CMAKE_GENERATOR}")
endforeach()
set_tests_properties(package_find_package PROPERTIES LABELS package)
