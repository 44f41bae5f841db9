// An epilogue is a chain of element-wise steps that an operator applies before it stores.
#pragma once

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
  /// Nothing writes it again, so what one plan derives from it can serve another.
  bool is_frozen = false;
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

  /// For the library's own use.
  operand(const detail::bound_tensor& tensor);
  template <class Tensor>
    requires requires(const Tensor& tensor) { operand(tensor.bound()); }
  operand(const Tensor& tensor) : operand(tensor.bound()) {}

  /// It copies and moves as a value does. These are not inline, to spare each caller's compiler the work.
  operand(const operand& other);
  operand& operator=(const operand& other);
  operand(operand&& other) noexcept;
  operand& operator=(operand&& other) noexcept;
  ~operand();

  bool is_scalar() const { return values_.size() == 1; }
  const std::vector<float>& values() const { return values_; }
  /// For the library's own use. Null unless the operand is a tensor.
  const detail::bound_tensor* tensor() const { return tensor_.get(); }

  /// For the library's own use. The values again, exactly, if `range` says that they are integers. Those
  /// beyond i64 saturate.
  const std::vector<std::int64_t>& integers() const { return integers_; }

  /// For the library's own use. Nothing unless it holds only integers. A bound is infinite if a value lies
  /// beyond i64.
  std::optional<detail::integer_range> range() const;

private:
  template <class Number>
  void append(Number value) {
    if constexpr (std::is_integral_v<Number>) {
      if (value <= 0 || static_cast<std::uint64_t>(value) <= INT64_MAX)
        return append_integer(static_cast<std::int64_t>(value));
    }
    append_real(static_cast<std::conditional_t<std::is_same_v<Number, float>, float, double>>(value));
  }

  void append_integer(std::int64_t value);

  void append_real(float value);

  void append_real(double value);

  void keep(float rounded, std::int64_t integer, std::optional<double> bound);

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

  epilogue();
  /// For the library's own use.
  explicit epilogue(detail::step only);

  /// As for `operand`.
  epilogue(const epilogue& other);
  epilogue& operator=(const epilogue& other);
  epilogue(epilogue&& other) noexcept;
  epilogue& operator=(epilogue&& other) noexcept;
  ~epilogue();

  bool empty() const { return steps_.empty(); }
  /// For the library's own use.
  const std::vector<detail::step>& steps() const { return steps_; }

  friend epilogue operator|(epilogue first, const epilogue& then);

private:
  std::vector<detail::step> steps_;
};

/// The steps of `first`, and then those of `then`.
epilogue operator|(epilogue first, const epilogue& then);

namespace detail {

/// The tensor operands, in the order of their kernel arguments.
std::vector<const bound_tensor*> tensors_of(const epilogue& chain);

status check_epilogue(const epilogue& chain, const shape& output);

/// "multiply(scalar) | add(list) | relu()": the chain's form, without its numbers.
std::string describe(const epilogue& chain);

}  // namespace detail
}  // namespace tenslet

#ifndef TENSLET_COMPILED
#include <tenslet/core/epilogue.ipp>
#endif
