tenslet_add_program(tenslet-info)

add_test(NAME info COMMAND tenslet-info)
add_test(NAME info_without_platform COMMAND tenslet-info)
set_tests_properties(info PROPERTIES LABELS long FAIL_REGULAR_EXPRESSION "ran a slower kernel")
set_tests_properties(info_without_platform PROPERTIES PASS_REGULAR_EXPRESSION "apt install pocl-opencl-icd"
  ENVIRONMENT "OCL_ICD_VENDORS=${CMAKE_CURRENT_SOURCE_DIR};OCL_ICD_FILENAMES=")
