// Reorder, permute and convert are one operator: move each element, and change its type on the way.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include <tenslet/plan/problem.hpp>

namespace tenslet {

/// What `convert` does with an integer that the output's type cannot hold.
enum class overflow { wrap, saturate };

/// The same as tags. `wrap` keeps the low bits, and `saturate` takes the nearest value that fits.
struct wrap {
  static constexpr overflow value = overflow::wrap;
};
struct saturate {
  static constexpr overflow value = overflow::saturate;
};

/// `wrap` or `saturate`.
template <class Tag>
concept overflow_tag = std::same_as<decltype(Tag::value), const overflow>;

/// What `convert` does besides changing the type.
struct convert_parameters {
  /// Multiply or divide by 2^n; between integers the quotient is rounded down. Give at most one, and less
  /// than the number of bits in the wider type.
  int shift_left = 0;
  int shift_right = 0;
  /// How a float becomes an integer.
  tenslet::rounding rounding = rounding::half_to_even;
};

namespace detail {

/// The first two are `convert`. Reorder and permute saturate.
enum class copy_mode { wrap, saturate, reorder, permute };

class copy_definition : public definition {
public:
  explicit copy_definition(copy_mode mode, const convert_parameters& conversion = {}, const shape& order = {})
      : mode_(mode), conversion_(conversion), order_(order) {}

  static constexpr std::string_view refusal(const signature& tags) {
    const bool wraps_float = tags.mode == static_cast<int>(copy_mode::wrap) && is_float(tags.input.type);
    return wraps_float ? "a float has no low bits to keep; use saturate" : "";
  }

  std::string_view name() const override;

  operator_traits traits() const override;
  bool hosts_steps(const problem& /*task*/) const override { return !traits().converts_by_own_rule; }
  int mode() const override { return static_cast<int>(mode_); }

  std::string parameters() const override;

  status check(const problem& task) const override;

  shape output_shape(std::span<const shape> inputs) const override;

  /// Shifting down gives fractions only to a float output.
  std::optional<integer_range> integer_results(const problem& task) const override;

  /// For each axis of an input of this rank, the axis of the output that runs along it.
  std::array<axis, maximum_rank> output_axes(std::size_t rank) const;

  int shift() const { return conversion_.shift_left + conversion_.shift_right; }
  const convert_parameters& conversion() const { return conversion_; }

  /// An order shorter than the rank permutes the last axes.
  std::size_t source_position(std::size_t position, std::size_t rank) const;

private:
  status check_order(const shape& extents) const;

  status check_shift(int bits) const;

  copy_mode mode_;
  convert_parameters conversion_;
  shape order_;
};

}  // namespace detail
}  // namespace tenslet

#ifndef TENSLET_COMPILED
#include <tenslet/ops/copy/definition.ipp>
#endif
