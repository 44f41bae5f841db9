// Convolution and deconvolution as an operator: its constants, its checks and its shape rule.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <tenslet/ops/convolution/geometry.hpp>
#include <tenslet/plan/problem.hpp>

namespace tenslet::detail {

constexpr bool is_8_bit(data_type type) { return size_of(type) == 1; }

class convolution_definition : public definition {
public:
  /// A bias that `takes_bias` turns down belongs in the epilogue.
  convolution_definition(bool inverse, const bound_tensor& weights, convolution_parameters given)
      : inverse_(inverse), given_(std::move(given)), constants_{weights} {
    if (given_.bias && takes_bias(weights.descriptor, *given_.bias))
      constants_.push_back(*given_.bias->tensor());
    given_.bias.reset();
  }

  /// Whether the sums can start from this bias: it is a tensor with one number of their kind for each
  /// feature.
  static bool takes_bias(const descriptor& weights, const operand& bias) {
    if (bias.tensor() == nullptr) return false;
    const descriptor& tensor = bias.tensor()->descriptor;
    if (element_count(tensor.extents) != tensor.extents.value_or(1, -1)) return false;
    return is_float(weights.type) || holds_only_i32_values(tensor.type);
  }

  std::string_view name() const override { return inverse_ ? "deconvolution" : "convolution"; }

  std::string parameters() const override {
    std::string line = text("groups ", given_.groups);
    const auto show = [&](std::string_view what, const shape& list) {
      if (!list.empty()) append(line, ", ", what, ' ', list);
    };
    show("stride", given_.stride);
    show("dilation", given_.dilation);
    show("pad_begin", given_.pad_begin);
    show("pad_end", given_.pad_end);
    show("output_padding", given_.output_padding);
    show("output_size", given_.output_size);
    if (given_.auto_pad != auto_pad::none)
      line += given_.auto_pad == auto_pad::same_upper ? ", same_upper" : ", same_lower";
    if (zero_point() != 0) append(line, ", input_zero_point ", zero_point());
    return line;
  }

  status check(const problem& task) const override {
    for (const bound_tensor& tensor : constants_) {
      if (status valid = validate(tensor.descriptor); !valid)
        return refuse("weights or bias: ", valid.reason());
    }
    if (status types = check_types(task.input().type); !types) return types;
    try {
      const shape extents = output_shape({&task.input().extents, 1});
      if (extents != task.output().extents)
        return refuse("the output's extents are ", task.output().extents, ", not ", extents);
    } catch (const invalid_request& broken) {
      return status(broken.what());
    }
    if (bias() != nullptr && bias()->extents[1] != task.output().extents[1]) {
      return refuse("the bias ", bias()->extents, " does not match the output's ", task.output().extents[1],
                    " features");
    }
    return {};
  }

  shape output_shape(std::span<const shape> inputs) const override {
    return geometry(inputs[0]).output_extents(inputs[0].size());
  }

  /// Whatever the window, sums count as filling i32: their bounds must not make a program depend on extents.
  std::optional<integer_range> integer_results(const problem& /*task*/) const override {
    if (!has_integer_sums()) return std::nullopt;
    return range_of(has_short_sums() && !has_wide_bias() ? data_type::i32 : data_type::i64);
  }

  /// Whether i32 holds any sum of 8-bit products, each at most 255 * 128, with a bias of 16 bits.
  bool has_short_sums() const {
    const shape& extents = weights().extents;
    const std::int64_t sharing = inverse_ ? capped_product(extents[1], given_.groups) : extents[0];
    return element_count(extents) / std::max<std::int64_t>(sharing, 1) <= 65536;
  }

  /// An i32 sum that started from this bias could overflow.
  bool has_wide_bias() const {
    return has_integer_sums() && bias() != nullptr && bias()->type == data_type::i32;
  }

  std::span<const bound_tensor> constants() const override { return constants_; }

  // wishes.ipp defines these.
  operator_traits traits() const override { return {.layouts = layout_need::own}; }
  descriptor preferred_form(const descriptor& tensor) const override;
  bool is_worth_reordering(const problem& convolution) const override;
  halo_wish wish_for_halo(const problem& convolution, const device_info& device) const override;

  convolution_geometry geometry(const shape& input) const {
    return geometry_of(given_, inverse_, input, weights().extents);
  }
  const descriptor& weights() const { return constants_[0].descriptor; }
  const descriptor* bias() const { return constants_.size() > 1 ? &constants_[1].descriptor : nullptr; }
  std::int64_t zero_point() const { return given_.input_zero_point; }
  bool has_integer_sums() const { return !is_float(weights().type); }

private:
  static constexpr bool holds_only_i32_values(data_type type) {
    return type == data_type::i32 || (!is_float(type) && size_of(type) < 4);
  }

  status check_types(data_type input) const {
    if (has_integer_sums() && (weights().type != data_type::i8 || !is_8_bit(input))) {
      return refuse("weights are floats, or i8 with an 8-bit input; these are ", name_of(weights().type),
                    " with ", name_of(input));
    }
    const std::int64_t lowest = input == data_type::i8 ? -128 : 0,
                       highest = is_8_bit(input) ? lowest + 255 : 0;
    if (zero_point() < lowest || zero_point() > highest) {
      return refuse("the zero point of an input of ", name_of(input), " lies between ", lowest, " and ",
                    highest, ", not at ", zero_point());
    }
    return {};
  }

  bool inverse_;
  convolution_parameters given_;
  std::vector<bound_tensor> constants_;
};

}  // namespace tenslet::detail
