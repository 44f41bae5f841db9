// Padding, as elements of a larger tensor.
#pragma once

#include <tenslet/ops/arrange/definition.hpp>

namespace tenslet {

/// What `pad` puts around an axis that holds a b c. The names are those of NumPy and ONNX.
enum class pad_mode {
  constant,  ///< The given value.
  reflect,   ///< c b | a b c | b a, and on to and fro.
  edge,      ///< a a | a b c | c c
  wrap,      ///< b c | a b c | a b
};

/// Lists have an entry for every axis, or none. A negative entry crops, after the other end has been padded.
struct pad_parameters {
  shape begin{};
  shape end{};
  /// It is rounded to the input's type, and then treated as an element of the input.
  double value = 0;
  pad_mode mode = pad_mode::constant;
};

namespace detail {

class pad_definition : public moving_definition {
public:
  explicit pad_definition(const pad_parameters& given) : given_(given) {}

  std::string_view name() const override { return "pad"; }
  std::string parameters() const override;

  shape output_shape(std::span<const shape> inputs) const override;

  const pad_parameters& given() const { return given_; }

private:
  pad_parameters given_;
};

struct pad_view : kernel_defaults {
  static constexpr std::string_view name = "pad_view";

  static constexpr std::string_view refusal(const signature& tags) {
    return tags.output.layout.has(axis::plane) ? "needs y and x to be axes of their own" : "";
  }

  static planning plan(const problem& task, const target& where);
};

/// The modes that repeat the input's own elements.
struct pad_lines : kernel_defaults {
  static constexpr std::string_view name = "pad_lines";

  static constexpr std::string_view refusal(const signature& tags) { return refusal_of_lines(tags); }

  static planning plan(const problem& task, const target& where);
};

struct pad_reference : kernel_defaults {
  static constexpr std::string_view name = "pad_reference";

  static planning plan(const problem& task, const target& where);
};

struct pad_operator : pad_definition {
  using pad_definition::pad_definition;
  using kernels = kernel_list<pad_view, pad_lines, pad_reference>;
};

}  // namespace detail

/// Types change as in `reorder`.
inline auto pad(const pad_parameters& parameters, const epilogue& fused = {}) {
  return operation<detail::pad_operator>(detail::pad_operator(parameters), fused);
}

}  // namespace tenslet

#ifndef TENSLET_COMPILED
#include <tenslet/ops/arrange/pad.ipp>
#endif
