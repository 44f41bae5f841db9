# Turns the folder kernels/ into C++ headers:
#
#   <tenslet/kernels/files.hpp>     the text of every file, for the OpenCL compiler
#   <tenslet/kernels/DIR/NAME.hpp>  the structs of kernels/DIR/NAME.h, for the planners; see shared_structs.cmake
#
# A project includes this file and calls tenslet_embed_kernels. Any other build system runs it as a script,
# and adds FOLDER to its include path:
#
#   cmake -DOUTPUT=FOLDER -P cmake/embed_kernels.cmake
cmake_policy(VERSION 3.20)
include("${CMAKE_CURRENT_LIST_DIR}/shared_structs.cmake")

# Sets `result` to the entry of files.hpp that holds `text`.
function(tenslet_file_entry result file text)
  string(LENGTH "${text}" length)
  if(length GREATER 65535)
    message(FATAL_ERROR "kernels/${file} is longer than the 65535 bytes that a string literal may hold; split it")
  endif()
  if(text MATCHES "\\)opencl\"")
    message(FATAL_ERROR "kernels/${file} contains )opencl\", which would end its string literal")
  endif()
  set(${result} "{\"${file}\", R\"opencl(${text})opencl\"sv},\n" PARENT_SCOPE)
endfunction()

# Removes the headers of files that are gone. An unchanged header keeps its time stamp, so editing a .cl file
# recompiles one source.
function(tenslet_embed_kernels kernels output)
  if(CMAKE_SCRIPT_MODE_FILE)
    file(GLOB_RECURSE files RELATIVE "${kernels}" "${kernels}/*.cl" "${kernels}/*.h")
  else()
    file(GLOB_RECURSE files RELATIVE "${kernels}" CONFIGURE_DEPENDS "${kernels}/*.cl" "${kernels}/*.h")
    list(TRANSFORM files PREPEND "${kernels}/" OUTPUT_VARIABLE paths)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${paths})
  endif()

  set(folder "${output}/tenslet/kernels")
  file(GLOB_RECURSE stale "${folder}/*.hpp")
  set(entries "")
  foreach(file IN LISTS files)
    file(READ "${kernels}/${file}" text)
    tenslet_file_entry(entry "${file}" "${text}")
    string(APPEND entries "${entry}")
    if(file MATCHES "\\.h$")
      tenslet_shared_structs(header "${file}" "${text}")
      file(CONFIGURE OUTPUT "${folder}/${file}pp" @ONLY CONTENT "@header@")
      list(REMOVE_ITEM stale "${folder}/${file}pp")
    endif()
  endforeach()

  list(LENGTH files count)
  file(CONFIGURE OUTPUT "${folder}/files.hpp" @ONLY CONTENT [[
// Generated from kernels/ by cmake/embed_kernels.cmake. Edit those files instead.
#pragma once

#include <array>
#include <string_view>

namespace tenslet::detail::embedded {

using namespace std::string_view_literals;

struct file {
  std::string_view path, text;
};

inline constexpr std::array<file, @count@> files{{
@entries@}};

}  // namespace tenslet::detail::embedded
]])
  list(REMOVE_ITEM stale "${folder}/files.hpp")
  if(stale)
    file(REMOVE ${stale})
  endif()
endfunction()

if(CMAKE_SCRIPT_MODE_FILE STREQUAL CMAKE_CURRENT_LIST_FILE)
  if(NOT OUTPUT)
    message(FATAL_ERROR "usage: cmake -DOUTPUT=FOLDER [-DKERNELS=FOLDER] -P ${CMAKE_CURRENT_LIST_FILE}")
  endif()
  if(NOT KERNELS)
    set(KERNELS "${CMAKE_CURRENT_LIST_DIR}/../kernels")
  endif()
  cmake_path(ABSOLUTE_PATH KERNELS NORMALIZE)
  cmake_path(ABSOLUTE_PATH OUTPUT NORMALIZE)
  tenslet_embed_kernels("${KERNELS}" "${OUTPUT}")
endif()
