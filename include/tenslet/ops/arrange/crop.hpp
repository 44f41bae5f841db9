// Crop: a box of the input, or every few elements of one.
#pragma once

#include <tenslet/ops/arrange/definition.hpp>

namespace tenslet {

/// Lists have an entry for every axis, or none. Output position `i` is input position `begin + i * step`.
struct crop_parameters {
  shape begin{};
  /// By default, as many as there are.
  shape extents{};
  /// A negative step reverses the axis.
  shape step{};
};

namespace detail {

class crop_definition : public moving_definition {
public:
  explicit crop_definition(const crop_parameters& given) : given_(given) {}

  std::string_view name() const override { return "crop"; }
  std::string parameters() const override;

  shape output_shape(std::span<const shape> inputs) const override;

  std::optional<shape> box_in_input(const shape& input) const override {
    return is_box() ? std::optional(begin(input)) : std::nullopt;
  }

  shape begin(const shape& input) const {
    return given_.begin.empty() ? shape::filled(input.size(), 0) : given_.begin;
  }
  const shape& step() const { return given_.step; }
  bool is_box() const { return given_.step == shape::filled(given_.step.size(), 1); }

private:
  crop_parameters given_;
};

struct crop_view : kernel_defaults {
  static constexpr std::string_view name = "crop_view";

  static planning plan(const problem& task, const target& where);
};

struct crop_reference : kernel_defaults {
  static constexpr std::string_view name = "crop_reference";

  static planning plan(const problem& task, const target& where);
};

struct crop_operator : crop_definition {
  using crop_definition::crop_definition;
  using kernels = kernel_list<crop_view, crop_reference>;
};

}  // namespace detail

/// Types change as in `reorder`.
inline auto crop(const crop_parameters& parameters, const epilogue& fused = {}) {
  return operation<detail::crop_operator>(detail::crop_operator(parameters), fused);
}

}  // namespace tenslet

#ifndef TENSLET_COMPILED
#include <tenslet/ops/arrange/crop.ipp>
#endif
