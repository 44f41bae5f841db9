// The matrix product and attention as their definitions have them.
#pragma once

#include <utility>

#include "reference/host_tensor.hpp"

namespace reference {

/// With two axes exchanged.
inline host_tensor transposed(const host_tensor& tensor, std::size_t one, std::size_t other) {
  shape extents = tensor.extents;
  std::swap(extents[one], extents[other]);
  host_tensor made(extents);
  for_each_index(tensor.extents, [&](const shape& from) {
    shape to = from;
    std::swap(to[one], to[other]);
    made[to] = tensor[from];
  });
  return made;
}

struct product_result {
  host_tensor sums;
  /// The largest sum of magnitudes, which is what bounds the rounding error.
  number magnitude = 0;
};

/// {..., rows, depth} by {..., depth, columns}, of one rank.
inline product_result matmul(const host_tensor& left, const host_tensor& right, number left_zero_point = 0,
                             number right_zero_point = 0) {
  const std::size_t last = left.extents.size() - 1;
  const auto depth = static_cast<std::size_t>(left.extents[last]),
             columns = static_cast<std::size_t>(right.extents[last]);
  shape extents = left.extents;
  for (std::size_t axis = 0; axis + 1 < last; ++axis)
    extents[axis] = std::max(extents[axis], right.extents[axis]);
  extents[last] = right.extents[last];
  product_result result{host_tensor(extents)};
  for_each_index(extents, [&](const shape& at) {
    shape row = at, column = at;
    row[last] = column[last - 1] = 0;
    const std::size_t first_left = left.position(row), first_right = right.position(column);
    number sum = 0, magnitude = 0;
    for (std::size_t term = 0; term < depth; ++term) {
      const number product = (left.values[first_left + term] - left_zero_point) *
                             (right.values[first_right + term * columns] - right_zero_point);
      sum += product;
      magnitude += std::abs(product);
    }
    result.sums[at] = sum;
    result.magnitude = std::max(result.magnitude, magnitude);
  });
  return result;
}

/// Each head of `tensor`, and each item of its batch, as often as it takes to match `queries`.
inline host_tensor shared_out(const host_tensor& tensor, const shape& queries) {
  shape extents = tensor.extents;
  const std::size_t leading = extents.size() - 2;
  for (std::size_t axis = 0; axis < leading; ++axis) extents[axis] = queries[axis];
  host_tensor made(extents);
  for_each_index(extents, [&](const shape& at) {
    shape from = at;
    for (std::size_t axis = 0; axis < leading; ++axis)
      from[axis] = at[axis] * tensor.extents[axis] / extents[axis];
    made[at] = tensor[from];
  });
  return made;
}

/// On {..., heads, tokens, depth}. `bias(index)` is added to a score. A query that sees no key gives zeros.
/// The result's magnitude is that of the scaled dot products.
template <class Bias>
product_result attention(const host_tensor& queries, const host_tensor& keys, const host_tensor& values,
                         number scale, Bias bias) {
  const std::size_t last = queries.extents.size() - 1;
  product_result scores = matmul(queries, transposed(shared_out(keys, queries.extents), last - 1, last));
  for_each_index(scores.sums.extents,
                 [&](const shape& at) { scores.sums[at] = scores.sums[at] * scale + bias(at); });
  std::vector<number>& weights = scores.sums.values;
  for (auto row = weights.begin(); row != weights.end(); row += keys.extents[last - 1]) {
    const auto end = row + keys.extents[last - 1];
    const number largest = *std::max_element(row, end);
    number total = 0;
    for (auto each = row; each != end; ++each)
      total += * each = *each == -infinity ? 0 : std::exp(*each - largest);
    for (auto each = row; each != end && total != 0; ++each) *each /= total;
  }
  return {matmul(scores.sums, shared_out(values, queries.extents)).sums, scores.magnitude * std::abs(scale)};
}

}  // namespace reference
