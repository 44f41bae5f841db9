# A .h file of kernels/ holds structs that the host fills and a kernel reads. It is OpenCL C, and these few
# substitutions make it C++, line for line, in the namespace tenslet::detail::kernel:
#
#   global TYPE* name       buffer_id
#   local TYPE* name        local_memory
#   TYPE name[4]            std::array
#   TYPE name[OPTION]       std::vector, since a build option gives the length
#   members under #if       std::optional
#   #include "FILE.cl"      dropped
#
# Each struct also gets `for_each_member`, by which plan/arguments.hpp finds what a launch must pass.

# Takes the line "  TYPE first, second[2];". Sets `declarations` to its C++, and appends to `visits`.
function(tenslet_shared_member line is_optional)
  if(line MATCHES "^  ([^/]*\\*( restrict)?) ([a-z0-9_]+);")
    set(names "${CMAKE_MATCH_3}")
    set(opencl_type "${CMAKE_MATCH_1}")
    set(type buffer_id)
    if(opencl_type MATCHES "^local ")
      set(type local_memory)
    endif()
  elseif(line MATCHES "^  ([a-z0-9_]+) ([^;]+);")
    set(type "${CMAKE_MATCH_1}")
    set(opencl_type "${type}")
    string(REPLACE ", " ";" names "${CMAKE_MATCH_2}")
  else()
    message(FATAL_ERROR "kernels/${file}: a member must fit one line, as in 'TYPE first, second;', but found\n${line}")
  endif()

  set(declarations "")
  foreach(name IN LISTS names)
    # Qualified, so that a member can have the name of its type.
    string(REGEX REPLACE "^kernel::(float|int|short)$" "\\1" own_type "kernel::${type}")
    if(name MATCHES "^(.+)\\[([0-9]+)\\]$")
      set(name "${CMAKE_MATCH_1}")
      set(own_type "std::array<${own_type}, ${CMAKE_MATCH_2}>")
    elseif(name MATCHES "^(.+)\\[.+\\]$")
      set(name "${CMAKE_MATCH_1}")
      set(own_type "std::vector<${own_type}>")
    endif()
    if(is_optional)
      string(APPEND declarations " std::optional<${own_type}> ${name}{};")
    else()
      string(APPEND declarations " ${own_type} ${name};")
    endif()
    string(APPEND visits " visit(\"${name}\", \"${opencl_type}\", ${name});")
  endforeach()
  set(declarations "${declarations}" PARENT_SCOPE)
  set(visits "${visits}" PARENT_SCOPE)
endfunction()

# Sets `result` to the C++ header for kernels/`file`, whose contents are `text`.
function(tenslet_shared_structs result file text)
  set(includes "")
  set(code "")
  set(in_struct FALSE)
  set(is_optional FALSE)
  while(text MATCHES "^([^\n]*)\n(.*)$")
    set(line "${CMAKE_MATCH_1}")
    set(text "${CMAKE_MATCH_2}")
    if(line MATCHES "^#include \"(.*\\.h)\"")
      string(APPEND includes "#include <tenslet/kernels/${CMAKE_MATCH_1}pp>\n")
    elseif(line MATCHES "^#(if|endif)")
      string(COMPARE EQUAL "${CMAKE_MATCH_1}" if is_optional)
    elseif(line MATCHES "^#|^ *//|^$")
    elseif(line MATCHES "^typedef (struct.*) {$")
      string(APPEND code "${CMAKE_MATCH_1} <name> {")
      set(in_struct TRUE)
      set(visits "")
    elseif(in_struct AND line MATCHES "^} ([a-z0-9_]+);")
      set(name "${CMAKE_MATCH_1}")
      string(REPLACE "<name>" "${name}" code "${code}")
      if(name MATCHES "_arguments$" AND file MATCHES "_arguments\\.h$")
        string(REGEX REPLACE "_arguments$" "" kernel "${name}")
        string(REGEX REPLACE "_arguments\\.h$" ".cl" source "${file}")
        string(APPEND code "static constexpr std::string_view kernel_name = \"${kernel}\", kernel_file = \"${source}\"; ")
      endif()
      string(APPEND code "template <class Visit> void for_each_member(Visit visit) const {${visits} } };")
      set(in_struct FALSE)
    elseif(in_struct)
      tenslet_shared_member("${line}" ${is_optional})
      string(APPEND code "${declarations}")
    else()
      string(APPEND code "${line}")
    endif()
    string(APPEND code "\n")
  endwhile()

  set(${result} "// Generated from kernels/${file} by cmake/shared_structs.cmake. Edit that file instead.
#pragma once

#include <tenslet/plan/arguments.hpp>
${includes}
namespace tenslet::detail::kernel {
#line 1 \"kernels/${file}\"
${code}}  // namespace tenslet::detail::kernel
" PARENT_SCOPE)
endfunction()
