// Softmax, norms, reductions and top_k, by their formulas.
#pragma once

#include <functional>
#include <numeric>

#include <tenslet/ops/rows/reduce.hpp>

#include "reference/host_tensor.hpp"

namespace reference {

using row = std::vector<number>;

/// Cuts `input` into boxes of the extents `box`. `rule` turns the elements of each into those of a box of
/// `result`.
inline host_tensor by_rows(const host_tensor& input, const shape& box, const shape& result,
                           const std::function<row(const row&)>& rule) {
  shape grid, extents;
  for (std::size_t axis = 0; axis < box.size(); ++axis) {
    grid.push_back(box[axis] == 0 ? 1 : input.extents[axis] / box[axis]);
    extents.push_back(grid[axis] * result[axis]);
  }
  host_tensor output(extents);
  for_each_index(grid, [&](const shape& place) {
    const auto within = [&](const shape& size, shape index) {
      for (std::size_t axis = 0; axis < size.size(); ++axis) index[axis] += place[axis] * size[axis];
      return index;
    };
    row values;
    for_each_index(box, [&](const shape& index) { values.push_back(input[within(box, index)]); });
    const row results = rule(values);
    auto next = results.begin();
    for_each_index(result, [&](const shape& index) { output[within(result, index)] = *next++; });
  });
  return output;
}

template <class Rule>
row mapped(row values, Rule rule) {
  for (number& value : values) value = rule(value);
  return values;
}

inline number sum_of(const row& values) { return std::accumulate(values.begin(), values.end(), 0.0L); }
inline number mean_of(const row& values) { return sum_of(values) / static_cast<number>(values.size()); }
inline row squares_of(const row& values) {
  return mapped(values, [](number value) { return value * value; });
}

/// The positions, best first. NaN is the greatest, and ties keep their order.
inline row ranking_of(const row& values, bool smallest) {
  std::vector<std::size_t> positions(values.size());
  std::iota(positions.begin(), positions.end(), 0);
  std::stable_sort(positions.begin(), positions.end(), [&](std::size_t one, std::size_t other) {
    const number more = values[smallest ? other : one], less = values[smallest ? one : other];
    return more > less || (std::isnan(more) && !std::isnan(less));
  });
  return {positions.begin(), positions.end()};
}

inline number argmax_of(row values, bool last) {
  if (last) std::reverse(values.begin(), values.end());
  const number first = ranking_of(values, false)[0];
  return last ? static_cast<number>(values.size() - 1) - first : first;
}

inline number maximum_of(const row& values) {
  return values.empty() ? -infinity : values[static_cast<std::size_t>(argmax_of(values, false))];
}

inline number reduced(tenslet::reduction mode, const row& values) {
  using enum tenslet::reduction;
  switch (mode) {
    case sum:
      return sum_of(values);
    case mean:
      return mean_of(values);
    case maximum:
      return maximum_of(values);
    case minimum:
      return -maximum_of(mapped(values, std::negate{}));
    case product:
      return std::accumulate(values.begin(), values.end(), 1.0L, std::multiplies{});
    case sum_of_squares:
      return sum_of(squares_of(values));
    case l1_norm:
      return sum_of(mapped(values, [](number value) { return std::abs(value); }));
    case l2_norm:
      return std::sqrt(sum_of(squares_of(values)));
    case log_sum_exp:
      break;
  }
  // A long double holds exp(11000).
  return std::log(sum_of(mapped(values, [](number value) { return std::exp(value); })));
}

inline row log_softmax_of(const row& values) {
  const number largest = maximum_of(values);
  const row lowered = mapped(values, [&](number value) { return value - largest; });
  const number whole = reduced(tenslet::reduction::log_sum_exp, lowered);
  return mapped(lowered, [&](number value) { return value - whole; });
}

inline row softmax_of(const row& values) {
  return mapped(log_softmax_of(values), [](number value) { return std::exp(value); });
}

inline row divided_by_rms(const row& values, number epsilon) {
  const number rms = std::sqrt(mean_of(squares_of(values)) + epsilon);
  return mapped(values, [&](number value) { return value / rms; });
}

inline row standardized(const row& values, number epsilon) {
  const number mean = mean_of(values);
  return divided_by_rms(mapped(values, [&](number value) { return value - mean; }), epsilon);
}

inline row divided_by_l2_norm(const row& values, number epsilon) {
  const number norm = std::max(reduced(tenslet::reduction::l2_norm, values), epsilon);
  return mapped(values, [&](number value) { return value / norm; });
}

}  // namespace reference
