# The component tenslet::onnx. It reads its files with protobuf's small runtime.
find_package(Protobuf REQUIRED)
if(NOT TARGET protobuf::protoc)
  message(FATAL_ERROR "tenslet::onnx needs protoc. Install it, or configure with -DTENSLET_ONNX=OFF.")
endif()

set(generated "${PROJECT_BINARY_DIR}/protobuf")
set(messages "${generated}/tenslet/onnx/file.pb")
file(MAKE_DIRECTORY "${generated}")
add_custom_command(OUTPUT "${messages}.cc" "${messages}.h" VERBATIM
  COMMAND protobuf::protoc "--cpp_out=lite:${generated}" tenslet/onnx/file.proto
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}/include"
  DEPENDS "${PROJECT_SOURCE_DIR}/include/tenslet/onnx/file.proto")
add_custom_target(tenslet_onnx_messages DEPENDS "${messages}.h")
set_source_files_properties("${messages}.cc" PROPERTIES COMPILE_OPTIONS -w)

file(GLOB_RECURSE definitions RELATIVE "${PROJECT_SOURCE_DIR}/include" CONFIGURE_DEPENDS
  "${PROJECT_SOURCE_DIR}/include/tenslet/onnx/*.ipp")
tenslet_add_library(tenslet_onnx onnx /operators/ onnx_operators DEFINITIONS ${definitions})
add_library(tenslet::onnx ALIAS tenslet_onnx)
set_target_properties(tenslet_onnx PROPERTIES EXPORT_NAME onnx)
add_dependencies(tenslet_onnx tenslet_onnx_messages)
target_sources(tenslet_onnx PRIVATE "${messages}.cc")
target_include_directories(tenslet_onnx SYSTEM PRIVATE "${generated}")
target_link_libraries(tenslet_onnx PUBLIC tenslet PRIVATE protobuf::libprotobuf-lite)
