include(CMakeFindDependencyMacro)
find_dependency(OpenCL 1.2)
find_dependency(Boost 1.74 CONFIG)

include("${CMAKE_CURRENT_LIST_DIR}/tenslet-targets.cmake")

# Only a project that asks for the component needs protobuf.
foreach(component IN LISTS tenslet_FIND_COMPONENTS)
  if(component STREQUAL onnx AND EXISTS "${CMAKE_CURRENT_LIST_DIR}/tenslet-onnx-targets.cmake")
    find_dependency(Protobuf)
    include("${CMAKE_CURRENT_LIST_DIR}/tenslet-onnx-targets.cmake")
    set(tenslet_onnx_FOUND TRUE)
  elseif(tenslet_FIND_REQUIRED_${component})
    set(tenslet_FOUND FALSE)
    set(tenslet_NOT_FOUND_MESSAGE "This tenslet has no component ${component}. With -DTENSLET_ONNX=ON it has onnx.")
  endif()
endforeach()
