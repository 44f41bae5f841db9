# Each way of using tenslet from another project.
foreach(way IN ITEMS find_package pkg_config compiler_flags cpack add_subdirectory fetch_content)
  add_test(NAME package_${way} COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/consume.sh" ${way})
  set_tests_properties(package_${way} PROPERTIES LABELS "package;long"
    ENVIRONMENT "CXX=${CMAKE_CXX_COMPILER};CMAKE_GENERATOR=${CMAKE_GENERATOR}")
endforeach()
# One way stands for all in the short run.
set_tests_properties(package_find_package PROPERTIES LABELS package)
