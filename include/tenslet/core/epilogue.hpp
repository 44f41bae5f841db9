// An epilogue is a chain of element-wise steps that an operator applies before it stores.
#pragma once

#include <cmath>
#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <tenslet/core/addressing.hpp>
#include <tenslet/core/integer_range.hpp>

namespace tenslet {
namespace detail {

/// Device memory. Only the runtime knows what is inside.
struct buffer;

/// A tensor as the layers below the runtime see it. Planning needs only the descriptor.
struct bound_tensor {
  tenslet::descriptor descriptor{};
  std::shared_ptr<const buffer> storage{};
};

}  // namespace detail

/// What a step works with: a scalar, a list with an entry for each feature of the output, or a tensor, in
/// any type and layout, whose every extent is the output's or 1.
class operand {
public:
  template <class Number>
    requires std::is_arithmetic_v<Number>
  operand(Number scalar) {
    append(scalar);
  }

  operand(std::initializer_list<double> per_feature) {
    for (const double value : per_feature) append(value);
  }

  template <class List>
    requires requires(const List& list) { static_cast<float>(*std::begin(list)); }
  operand(const List& per_feature) {
    for (const auto value : per_feature) append(value);
  }

  operand(const detail::bound_tensor& tensor) : tensor_(std::make_shared<detail::bound_tensor>(tensor)) {}
  template <class Tensor>
    requires requires(const Tensor& tensor) { operand(tensor.bound()); }
  operand(const Tensor& tensor) : operand(tensor.bound()) {}

  bool is_scalar() const { return values_.size() == 1; }
  const std::vector<float>& values() const { return values_; }
  /// Null unless the operand is a tensor.
  const detail::bound_tensor* tensor() const { return tensor_.get(); }

  /// The values again, exactly, if `range` says that they are integers. Those beyond i64 saturate.
  const std::vector<std::int64_t>& integers() const { return integers_; }

  /// Nothing unless it holds only integers. A bound is infinite if a value lies beyond i64.
  std::optional<detail::integer_range> range() const {
    return tensor_ ? detail::range_of(tensor_->descriptor.type) : range_;
  }

private:
  template <class Number>
  void append(Number value) {
    if constexpr (std::is_integral_v<Number>) {
      if (value <= 0 || static_cast<std::uint64_t>(value) <= INT64_MAX)
        return append_integer(static_cast<std::int64_t>(value));
    }
    append_real(static_cast<double>(value));
  }

  void append_integer(std::int64_t value) {
    keep(static_cast<float>(value), value, static_cast<double>(value));
  }

  void append_real(double value) {
    const auto rounded = static_cast<float>(value);
    if (value != std::floor(value)) return keep(rounded, 0, std::nullopt);
    if (value < -0x1p63) return keep(rounded, INT64_MIN, -HUGE_VAL);
    if (value >= 0x1p63) return keep(rounded, INT64_MAX, HUGE_VAL);
    keep(rounded, static_cast<std::int64_t>(value), value);
  }

  void keep(float rounded, std::int64_t integer, std::optional<double> bound) {
    const auto own = bound ? std::optional(detail::integer_range{*bound, *bound}) : std::nullopt;
    range_ = values_.empty() ? own : detail::joined(range_, own);
    values_.push_back(rounded);
    integers_.push_back(integer);
  }

  std::vector<float> values_;
  std::vector<std::int64_t> integers_;
  std::optional<detail::integer_range> range_;
  std::shared_ptr<const detail::bound_tensor> tensor_;
};

namespace detail {

/// `value = step_NAME(value, operands...)`, a function of kernels/common/steps.cl.
struct step {
  std::string_view name;
  std::vector<operand> operands;
};

}  // namespace detail

/// Made by the functions of steps.hpp, and joined with `|`. Integers stay exact up to the first step that can
/// give a fraction. From there on steps work in f32, and only the store rounds.
class epilogue {
public:
  /// Kernel arguments bound the length of a chain.
  static constexpr std::size_t maximum_steps = 64;
  static constexpr std::size_t maximum_tensors = 8;

  epilogue() = default;
  explicit epilogue(detail::step only) { steps_.push_back(std::move(only)); }

  bool empty() const { return steps_.empty(); }
  const std::vector<detail::step>& steps() const { return steps_; }

  friend epilogue operator|(epilogue first, const epilogue& then) {
    for (const detail::step& next : then.steps_) first.steps_.push_back(next);
    return first;
  }

private:
  std::vector<detail::step> steps_;
};

namespace detail {

/// The tensor operands, in the order of their kernel arguments.
inline std::vector<const bound_tensor*> tensors_of(const epilogue& chain) {
  std::vector<const bound_tensor*> tensors;
  for (const step& each : chain.steps()) {
    for (const operand& value : each.operands) {
      if (value.tensor() != nullptr) tensors.push_back(value.tensor());
    }
  }
  return tensors;
}

inline status check_operand(const operand& value, const shape& output) {
  if (value.tensor() == nullptr) {
    const auto count = static_cast<std::int64_t>(value.values().size());
    if (count == 1 || count == output[1]) return {};
    return refuse("a list of ", count, " values does not match the output's ", output[1], " features");
  }
  const descriptor& tensor = value.tensor()->descriptor;
  if (status valid = validate(tensor); !valid) return valid;
  const coordinate own = on_all_axes(tensor.extents, 1), wanted = on_all_axes(output, 1);
  for (std::size_t each = 0; each < own.size(); ++each) {
    if (own[each] != 1 && own[each] != wanted[each]) {
      return refuse("extents ", tensor.extents, " do not broadcast to the output's ", output);
    }
  }
  return {};
}

inline status check_epilogue(const epilogue& chain, const shape& output) {
  if (chain.steps().size() > epilogue::maximum_steps ||
      tensors_of(chain).size() > epilogue::maximum_tensors) {
    return refuse("an epilogue has at most ", epilogue::maximum_steps, " steps and ",
                  epilogue::maximum_tensors, " tensors; this one has ", chain.steps().size(), " and ",
                  tensors_of(chain).size());
  }
  for (const step& each : chain.steps()) {
    for (const operand& value : each.operands) {
      if (status fits = check_operand(value, output); !fits) {
        return refuse("epilogue step ", each.name, ": ", fits.reason());
      }
    }
  }
  return {};
}

/// "multiply(scalar) | add(list) | relu()": the chain's form, without its numbers.
inline std::string describe(const epilogue& chain) {
  std::string line;
  for (const step& each : chain.steps()) {
    append(line, line.empty() ? "" : " | ", each.name, '(');
    for (const operand& value : each.operands) {
      if (&value != each.operands.data()) line += ", ";
      line += value.tensor() != nullptr ? to_string(value.tensor()->descriptor)
              : value.is_scalar()       ? "scalar"
                                        : "list";
    }
    line += ')';
  }
  return line;
}

}  // namespace detail
}  // namespace tenslet
