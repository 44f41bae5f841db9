// The OpenCL C that is generated for an epilogue. kernels/common/epilogue.cl says how kernels use it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <tenslet/plan/plan.hpp>

namespace tenslet::detail {

/// Collects the parts while `launch_builder` goes through the steps.
struct epilogue_text {
  std::string parameters, members, names, loads, float_steps, integer_steps;
  /// Long per-feature lists, and the operands of the integer steps. Each becomes a table.
  std::vector<float> lists;
  std::vector<std::int64_t> integers;
  std::size_t scalars = 0, tensors = 0;
  bool aligned_runs = false;
  std::optional<buffer_id> first_tensor;

  void add_parameter(std::string_view type, std::string_view qualifier, std::string_view name) {
    append(parameters, ", ", type, qualifier, " epilogue_", name);
    append(members, ' ', type, ' ', name, ';');
    append(names, ", epilogue_", name);
  }

  std::string source() const {
    return text("#line 1 \"generated epilogue\"\n#define EPILOGUE_PARAMETERS ", parameters,
                "\n#define EPILOGUE_STATE {0", names, "}\ntypedef struct { int unused;", members,
                " } epilogue_state;\n"
                "INLINE long integer_steps(const epilogue_state* fused, long value, coordinate at, "
                "bool* overflowed) {\n",
                integer_steps,
                "  return value;\n}\n"
                "INLINE void float_steps(const epilogue_state* fused, float* values, int count, "
                "coordinate first, int axis, bool from_start) {\n",
                loads,
                "#pragma unroll\nfor (int lane = 0; lane < count; ++lane) {\n"
                "  const index_t feature = advanced(first, axis, lane).f;\n  float value = values[lane];\n",
                float_steps, "  values[lane] = value;\n}}\n");
  }
};

}  // namespace tenslet::detail
