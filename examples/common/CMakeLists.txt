# Image and array files for the examples: #include "common/image_file.hpp".
if(TENSLET_STATIC_IMAGE_LIBRARIES)
  set(CMAKE_FIND_LIBRARY_SUFFIXES ${CMAKE_STATIC_LIBRARY_SUFFIX})
endif()

add_library(example_files STATIC image_file.cpp jpeg_file.cpp npy_file.cpp orientation.cpp output_file.cpp png_file.cpp)
target_include_directories(example_files PUBLIC ..)
tenslet_optimize_by_default(example_files)

foreach(library IN ITEMS jpeg exif png z)
  # The option is part of the cached name, so that switching it searches again.
  set(found TENSLET_LIBRARY_${library}_STATIC_${TENSLET_STATIC_IMAGE_LIBRARIES})
  find_library(${found} ${library} REQUIRED)
  target_link_libraries(example_files PUBLIC ${${found}})
endforeach()
