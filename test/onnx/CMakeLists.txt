if(NOT TARGET tenslet-onnx)
  message(STATUS "test_onnx is not built: TENSLET_EXAMPLES leaves out onnx")
  return()
endif()

find_path(TENSLET_ONNX_TEST_DATA node/test_relu PATHS /usr/share/libonnx-testdata/data REQUIRED
          DOC "ONNX's own cases, from the package libonnx-testdata")

tenslet_add_test(onnx LIBRARIES onnx_import)
target_compile_definitions(test_onnx PRIVATE ONNX_TEST_DATA="${TENSLET_ONNX_TEST_DATA}"
                                             EXPORTED_MODELS="${CMAKE_CURRENT_SOURCE_DIR}/exported"
                                             ONNX_PROGRAM="$<TARGET_FILE:tenslet-onnx>")
# Its hundreds of programs run on tiny tensors, and the operators' own tests cover optimised code.
set_tests_properties(onnx_long PROPERTIES ENVIRONMENT POCL_EXTRA_BUILD_FLAGS=-cl-opt-disable)
add_dependencies(test_onnx tenslet-onnx)
