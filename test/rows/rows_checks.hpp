// Holds every kernel of a row operator to the host reference.
#pragma once

#include <tenslet/tenslet.hpp>

#include "reference/rows.hpp"
#include "support/properties.hpp"

namespace rows_tests {

using namespace tenslet;
using namespace support;
using Catch::Matchers::ContainsSubstring;
using reference::infinity;
using reference::is_integer;
using reference::not_a_number;
using reference::row;

/// Shared by the tests of rows, so that on a CPU their problems take turns at the kernels.
inline kernel_trials& next_trials() {
  static kernel_trials shared;
  return shared.next_turn();
}

/// The extents of a row along `axes`.
inline shape box_along(const shape& axes, const shape& extents) {
  shape box = shape::filled(extents.size(), 1);
  for (const std::int64_t axis : axes)
    box[static_cast<std::size_t>(axis)] = extents[static_cast<std::size_t>(axis)];
  return box;
}

/// An input, and the form of the output. Results must lie within 10^-5 of their range, and integers be exact.
struct trial {
  kernel_trials& trials;
  descriptor from;
  host_tensor values;
  /// Its extents are filled in.
  descriptor to{from.type, from.layout};
  /// An epilogue, and what it does.
  epilogue fused{};
  std::function<number(number, const shape&)> then{};
  bool wide_indices = false;

  void softmax(std::int64_t axis) const {
    check_map(tenslet::softmax({axis}, fused), box({axis}), reference::softmax_of);
  }
  void log_softmax(std::int64_t axis) const {
    check_map(tenslet::log_softmax({axis}, fused), box({axis}), reference::log_softmax_of);
  }

  void normalize(normalization mode, const normalize_parameters& given) const {
    shape size = box(given.axes);
    if (given.axes.empty()) {
      size = from.extents;
      size[0] = 1;
      size[1] = mode == normalization::group ? size[1] / given.groups : 1;
    }
    check_map(tenslet::normalize(mode, given, fused), size, [&](const row& each) {
      if (mode == normalization::l2)
        return reference::divided_by_l2_norm(each, given.epsilon.value_or(1e-12F));
      return (mode == normalization::rms ? reference::divided_by_rms : reference::standardized)(
          each, given.epsilon.value_or(1e-5F));
    });
  }

  void reduce(reduction mode, const shape& axes) const {
    const bool is_exact = mode == reduction::maximum || mode == reduction::minimum ||
                          (is_integer(from.type) && is_integer(to.type) && mode < reduction::l2_norm);
    check_reduction(tenslet::reduce(mode, {axes}, fused), axes, is_exact,
                    [&](const row& each) { return reference::reduced(mode, each); });
  }

  void argmax(std::int64_t axis, bool last) const {
    check_reduction(tenslet::argmax({axis, last}, fused), {axis}, true,
                    [&](const row& each) { return reference::argmax_of(each, last); });
  }

  void argmin(std::int64_t axis, bool last) const {
    check_reduction(tenslet::argmin({axis, last}, fused), {axis}, true, [&](const row& each) {
      return reference::argmax_of(reference::mapped(each, std::negate{}), last);
    });
  }

private:
  shape box(const shape& axes) const { return box_along(axes, from.extents); }

  template <class Operation>
  void check_map(const Operation& what, const shape& size, const std::function<row(const row&)>& rule) const {
    check(what, reference::by_rows(values, size, size, rule), false);
  }

  template <class Operation, class Rule>
  void check_reduction(const Operation& what, const shape& axes, bool is_exact, Rule rule) const {
    check(what,
          reference::by_rows(values, box(axes), box({}), [&](const row& each) { return row{rule(each)}; }),
          is_exact);
  }

  template <class Operation>
  void check(const Operation& what, host_tensor exact, bool is_exact) const {
    if (then)
      reference::for_each_index(exact.extents,
                                [&](const shape& index) { exact[index] = then(exact[index], index); });
    trials.check_each(what, from, values, {to.type, to.layout, exact.extents, to.spacing}, exact,
                      is_exact ? 0 : 1e-5L * exact.largest_magnitude(), wide_indices);
  }
};

/// Mostly floats in the two common layouts, with extents on both sides of the kernels' thresholds.
inline descriptor random_tensor_form(std::mt19937& random, std::int64_t most_elements) {
  descriptor made{pick(random, std::array{data_type::f16, data_type::f32, pick(random, all_data_types)}),
                  pick(random, std::array{bfyx::value, byxf::value, pick(random, all_layouts),
                                          pick(random, all_layouts)})};
  while (made.extents.empty() || element_count(made.extents) > most_elements) {
    made.extents = {};
    while (made.extents.size() < made.layout.rank())
      made.extents.push_back(pick(random, std::array{1, 1, 2, 3, 8, 12, 21, 32, 67, 300, 2500}));
  }
  return with_random_spacing(random, made);
}

/// Values within `spread` of `centre`.
inline host_tensor values_around(std::mt19937& random, const descriptor& tensor, number centre,
                                 number spread) {
  host_tensor values = reference::random_tensor(random, f32{}, tensor.extents, spread);
  for (number& value : values.values) value = reference::stored_as(tensor.type, centre + value);
  return values;
}

inline trial random_trial(kernel_trials& trials, std::mt19937& random, const descriptor& from,
                          number centre = 2, number spread = 5) {
  return {trials, from, values_around(random, from, centre, spread)};
}

/// Each list is one row, along x.
inline trial listed_trial(kernel_trials& trials, data_type type, const std::vector<row>& rows) {
  host_tensor values({1, 1, std::ssize(rows), std::ssize(rows[0])});
  auto next = values.values.begin();
  for (const row& each : rows) next = std::copy(each.begin(), each.end(), next);
  return {trials, {type, bfyx{}, values.extents}, values};
}

}  // namespace rows_tests
