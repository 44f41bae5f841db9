// Generates the OpenCL C of an epilogue, and lists its arguments. kernels/common/epilogue.cl declares what is
// defined here.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <tenslet/core/integer_steps.hpp>
#include <tenslet/plan/problem.hpp>
#include <tenslet/plan/views.hpp>

namespace tenslet::detail {

struct fusion_options {
  /// The planner vouches that every run in which a tensor operand is read is one aligned word.
  bool aligned_runs = false;
  /// The planner vouches that runs go along the features, and start at a multiple of their length.
  bool runs_of_features = false;
  /// The buffer of a tensor that the planner itself has put before the caller's.
  std::optional<buffer_id> first_tensor{};
};

/// The constructor does the work: it appends to the launch's source, options and arguments.
class epilogue_text {
public:
  epilogue_text(launch& target, plan& owner, const problem& task, const fusion_options& options)
      : launch_(target), output_extents_(task.output().extents), options_(options) {
    const std::size_t integer_steps = task.leading_integer_steps().in_64_bits(),
                      all = task.fused.steps().size();
    for (std::size_t number = 0; number < all; ++number)
      add_step(task.fused.steps()[number], number < integer_steps);
    if (!lists_.empty()) add_member("const global float*", "lists", owner.add_table(lists_));
    if (!integers_.empty()) add_member("const global long*", "integers", owner.add_table(integers_));

    append(launch_.options, " -DHAS_EPILOGUE=", all > 0 ? 1 : 0,
           " -DHAS_INTEGER_STEPS=", integer_steps > 0 ? 1 : 0,
           " -DHAS_FLOAT_STEPS=", all > integer_steps ? 1 : 0);
    append(launch_.source, "struct epilogue_state { int unused;", members_,
           " };\n"
           "INLINE long integer_steps(const epilogue_state* fused, long value, coordinate at, "
           "bool* overflowed) {\n",
           integer_steps_,
           "  return value;\n}\n"
           "INLINE void float_steps(const epilogue_state* fused, float* values, int count, "
           "coordinate first, int axis, bool from_start) {\n",
           loads_,
           "#pragma unroll\nfor (int lane = 0; lane < count; ++lane) {\n  float value = values[lane];\n",
           float_steps_, "  values[lane] = value;\n}}\n");
    launch_.has_epilogue = true;
  }

private:
  static constexpr std::string_view feature = "advanced(first, axis, lane).f";

  template <class Value>
  void add_member(std::string_view type, std::string_view name, const Value& value) {
    append(members_, ' ', type, ' ', name, ';');
    argument_writer(launch_.arguments).write(text("fused.", name), type, value);
  }

  void add_step(const step& each, bool is_integer) {
    append(float_steps_, is_integer ? "  if (from_start) " : "  ", "value = step_", each.name, "(value");
    if (is_integer) append(integer_steps_, "  value = integer_", each.name, "(value");
    for (const operand& value : each.operands) {
      append(float_steps_, ", ", add_operand(value));
      if (is_integer) append(integer_steps_, ", ", add_exact_operand(value));
    }
    float_steps_ += ");\n";
    if (is_integer) integer_steps_ += ", overflowed);\n";
  }

  /// Returns the expression for the operand's value in a lane.
  std::string add_operand(const operand& value) {
    if (value.tensor() != nullptr) return add_tensor(value.tensor()->descriptor);
    const std::string name = text("scalar", scalars_++);
    if (value.is_scalar()) {
      add_member("float", name, value.values()[0]);
      return text("fused->", name);
    }
    // The list of an image's few features is an argument too, which costs no load.
    if (kernel::float4 few{}; value.values().size() <= few.size()) {
      std::copy(value.values().begin(), value.values().end(), few.begin());
      add_member("float4", name, few);
      return text("of_feature(fused->", name, ", ", feature, ')');
    }
    add_member<kernel::index_t>("index_t", name, std::ssize(lists_));
    lists_.insert(lists_.end(), value.values().begin(), value.values().end());
    if (!options_.runs_of_features) return text("fused->lists[fused->", name, " + ", feature, ']');
    lists_.resize(static_cast<std::size_t>(round_up(std::ssize(lists_), 4)));
    append(loads_, "float ", name, "[LONGEST_RUN];\nread_list(", name, ", count, fused->lists + fused->",
           name, " + first.f);\n");
    return text(name, "[lane]");
  }

  /// The expression for the integer value of an operand that `add_operand` has just added.
  std::string add_exact_operand(const operand& value) {
    if (value.tensor() != nullptr) {
      const std::string name = text("operand", tensors_ - 1);
      return text("fused->", name, '[', name, "_locate(fused->", name, "_strides, broadcast(at, ",
                  varying_axes(value.tensor()->descriptor), "))]");
    }
    const std::string name = text("integer", scalars_++);
    add_member<kernel::index_t>("index_t", name, std::ssize(integers_));
    integers_.insert(integers_.end(), value.integers().begin(), value.integers().end());
    return text("fused->integers[fused->", name, value.is_scalar() ? "]" : " + at.f]");
  }

  std::string add_tensor(const descriptor& tensor) {
    const std::size_t position = tensors_++;
    const std::string name = text("operand", position), strides = text(name, "_strides");
    launch_.options += format_options(name, {tensor.type, tensor.layout}).view();
    append(launch_.source, "#define TENSOR(name) ", name, "_##name\n#define OPTION(name) OPERAND", position,
           "_##name\n#include \"common/tensor.cl\"\n");
    const buffer_id given{buffer_id::role::operand, options_.first_tensor ? position - 1 : position};
    add_member(text("const global ", name, "_type*"), name,
               position == 0 ? options_.first_tensor.value_or(given) : given);
    add_member("strides", strides, strides_of(tensor));
    append(loads_, "float ", name, "[LONGEST_RUN];\n", name, "_gather(", name, ", count, fused->", name,
           ", fused->", strides, ", ", varying_axes(tensor), ", first, axis, ", options_.aligned_runs ? 1 : 0,
           ");\n");
    return text(name, "[lane]");
  }

  /// A bit for each axis along which an operand is not broadcast. An operand with the output's extents gets
  /// all bits, so that its program is the same whichever of those extents are 1.
  int varying_axes(const descriptor& tensor) const {
    int bits = 0;
    const coordinate extents = on_all_axes(tensor.extents, 1);
    for (const axis which : tensor_axes) {
      if (extents[slot(which)] != 1 || tensor.extents == output_extents_) bits |= 1 << slot(which);
    }
    return bits;
  }

  launch& launch_;
  shape output_extents_;
  fusion_options options_;
  std::string members_, loads_, float_steps_, integer_steps_;
  /// Long per-feature lists, and the operands of the integer steps. Each becomes a table.
  std::vector<float> lists_;
  std::vector<std::int64_t> integers_;
  std::size_t scalars_ = 0, tensors_ = 0;
};

}  // namespace tenslet::detail
