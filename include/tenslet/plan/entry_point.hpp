// The `kernel` function of a program. Drivers spend time on each argument of each launch, so all the numbers
// of a launch travel in one struct, which this function takes apart for the kernel's own parameters.
#pragma once

#include <cstring>
#include <string>
#include <string_view>
#include <vector>

#include <tenslet/plan/plan.hpp>

namespace tenslet::detail {

/// Profilers show this name.
inline std::string entry_name(const launch& step) { return text("tenslet_", step.kernel); }

/// Takes the buffers and local memory in the launch's order, and then `packed_numbers` or their table.
inline std::string entry_point(const launch& step) {
  std::string members, parameters, arrays, call;
  std::size_t floats = 0, buffers = 0;
  const std::string_view numbers = step.numbers_table ? "numbers->" : "numbers.";
  for (const argument& value : step.arguments) {
    if (!call.empty()) call += ", ";
    if (value.kind == argument::form::buffer) {
      const buffer_id::role role = value.buffer.kind;
      const bool is_written = role == buffer_id::role::output || role == buffer_id::role::scratch;
      append(parameters, is_written ? "" : "const ", "global void* restrict buffer", buffers, ", ");
      append(call, "buffer", buffers++);
    } else if (value.kind == argument::form::indices) {
      append(members, value.type, ' ', value.name, "; ");
      append(call, numbers, value.name);
    } else if (value.kind == argument::form::floats) {
      const bool is_struct = !value.type.starts_with("float");
      append(call, '(', value.type, is_struct ? "){" : ")(");
      for (std::size_t each = 0; each < value.floats.size(); ++each)
        append(call, each == 0 ? "" : ", ", numbers, "reals[", floats++, ']');
      call += is_struct ? '}' : ')';
    } else if (value.kind == argument::form::local_memory) {
      append(parameters, "local ", value.type, "* ", value.name, "_memory, ");
      append(call, value.name, "_memory");
    } else {
      append(arrays, "  local ", value.type, ' ', value.name, '[', value.length, "];\n");
      call += value.name;
    }
  }
  if (floats > 0) append(members, "float reals[", floats, "]; ");
  return text("#line 1 \"generated entry point\"\ntypedef struct { ", members, "} packed_numbers;\nkernel ",
              step.fixed_group_size
                  ? text("__attribute__((reqd_work_group_size(", step.group_size, ", 1, 1))) ")
                  : std::string(),
              "void ", entry_name(step), '(', parameters,
              step.numbers_table ? "const global packed_numbers* restrict" : "packed_numbers",
              " numbers) {\n", arrays, "  ", step.kernel, '(', call, ");\n}\n");
}

/// The words of that struct: all indices, then all floats, so that only its end can have padding.
inline std::vector<std::int32_t> packed_numbers(const launch& step, bool wide_indices) {
  std::vector<std::int32_t> packed;
  const auto add = [&packed](auto number) {
    packed.resize(packed.size() + sizeof(number) / 4);
    std::memcpy(&packed[packed.size() - sizeof(number) / 4], &number, sizeof(number));
  };
  for (const argument& value : step.arguments) {
    if (value.kind != argument::form::indices) continue;
    for (const std::int64_t word : value.words)
      wide_indices ? add(word) : add(static_cast<std::int32_t>(word));
  }
  for (const argument& value : step.arguments) {
    for (const float number : value.floats) add(number);
  }
  if (wide_indices && packed.size() % 2 != 0) packed.push_back(0);
  return packed;
}

/// What counts against CL_DEVICE_MAX_PARAMETER_SIZE, numbers included. No pointer has more than 8 bytes.
inline std::int64_t argument_bytes(const launch& step, bool wide_indices) {
  std::int64_t bytes = 4 * std::ssize(packed_numbers(step, wide_indices));
  for (const argument& value : step.arguments) {
    if (value.kind == argument::form::buffer || value.kind == argument::form::local_memory) bytes += 8;
  }
  return bytes;
}

}  // namespace tenslet::detail
