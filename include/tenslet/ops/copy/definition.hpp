// Reorder, permute and convert are one operator: move each element, and change its type on the way.
#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

#include <tenslet/plan/problem.hpp>
#include <tenslet/plan/transfer.hpp>

namespace tenslet {

/// What `convert` does with an integer that the output's type cannot hold.
enum class overflow { wrap, saturate };

struct wrap {
  static constexpr overflow value = overflow::wrap;
};
struct saturate {
  static constexpr overflow value = overflow::saturate;
};

template <class Tag>
concept overflow_tag = std::same_as<decltype(Tag::value), const overflow>;

struct convert_parameters {
  /// Multiplies by 2^n, or divides by it (rounding down between integers). At most one is not zero, and it is
  /// below the wider type's bit count.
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

  std::string_view name() const override {
    return mode_ == copy_mode::permute ? "permute" : mode_ == copy_mode::reorder ? "reorder" : "convert";
  }

  int mode() const override { return static_cast<int>(mode_); }

  std::string parameters() const override {
    if (mode_ == copy_mode::permute) return text(order_);
    if (mode_ == copy_mode::reorder) return {};
    return text(mode_ == copy_mode::wrap ? "wrap" : "saturate", " shift_left ", conversion_.shift_left,
                " shift_right ", conversion_.shift_right, " rounding ",
                static_cast<int>(conversion_.rounding));
  }

  status check(const problem& task) const override {
    const shape &from = task.input().extents, &to = task.output().extents;
    if (status order = check_order(from); !order) return order;
    const shape expected = output_shape({&from, 1});
    if (on_all_axes(expected, 1) != on_all_axes(to, 1)) {
      return refuse("an input of ", from, " gives the shape ", expected, ", but the output's is ", to);
    }
    if (mode_ == copy_mode::wrap && !task.fused.empty()) {
      return refuse("wrap takes no epilogue; use saturate");
    }
    return check_shift(8 * std::max(size_of(task.input().type), size_of(task.output().type)));
  }

  shape output_shape(std::span<const shape> inputs) const override {
    const shape& from = inputs.front();
    require(check_order(from));
    shape to = from;
    for (std::size_t position = 0; position < from.size(); ++position) {
      to[position] = from[source_position(position, from.size())];
    }
    return to;
  }

  /// Shifting down gives fractions only to a float output.
  std::optional<integer_range> integer_results(const problem& task) const override {
    const std::optional<integer_range> from = task.input_range(), to = range_of(task.output().type);
    if (!from || (!to && conversion_.shift_right > 0)) return std::nullopt;
    if (mode_ == copy_mode::wrap && to) return to;
    const double factor = std::ldexp(1.0, conversion_.shift_left - conversion_.shift_right);
    return integer_range{std::floor(from->lowest * factor), std::floor(from->highest * factor)};
  }

  /// For each axis of an input of this rank, the axis of the output that runs along it.
  std::array<axis, maximum_rank> output_axes(std::size_t rank) const {
    std::array axes = tensor_axes;
    for (std::size_t position = 0; position < rank; ++position) {
      axes[slot(axis_at(source_position(position, rank), rank))] = axis_at(position, rank);
    }
    return axes;
  }

  int shift() const { return conversion_.shift_left + conversion_.shift_right; }

  transfer_constants transfer(const problem& task) const {
    const int direction = conversion_.shift_left > 0 ? 1 : conversion_.shift_right > 0 ? -1 : 0;
    return {task.input().type == task.output().type, mode_ != copy_mode::wrap, direction,
            static_cast<int>(conversion_.rounding)};
  }

private:
  /// An order shorter than the rank permutes the last axes.
  std::size_t source_position(std::size_t position, std::size_t rank) const {
    const std::size_t fixed = rank - order_.size();
    return position < fixed ? position : fixed + static_cast<std::size_t>(order_[position - fixed]);
  }

  status check_order(const shape& extents) const {
    if (order_.size() > extents.size()) {
      return refuse("the order ", order_, " has more entries than the input ", extents, " has axes");
    }
    for (std::size_t wanted = 0; wanted < order_.size(); ++wanted) {
      if (std::find(order_.begin(), order_.end(), static_cast<std::int64_t>(wanted)) == order_.end()) {
        return refuse("the order ", order_, " is not a permutation of 0 to ", order_.size() - 1);
      }
    }
    return {};
  }

  status check_shift(int bits) const {
    const int left = conversion_.shift_left, right = conversion_.shift_right;
    if (left != 0 && right != 0)
      return refuse("shift_left is ", left, " and shift_right is ", right, "; give only one");
    if (shift() < 0 || shift() >= bits) {
      return refuse("the shift ", shift(), " is out of range: the wider type allows 0 to ", bits - 1);
    }
    return {};
  }

  copy_mode mode_;
  convert_parameters conversion_;
  shape order_;
};

}  // namespace detail
}  // namespace tenslet
