// The host's answer to a copy.
#pragma once

#include <tenslet/api/copy.hpp>

#include "support/properties.hpp"

namespace support {

inline host_tensor permuted(const host_tensor& values, const tenslet::shape& order) {
  const auto arranged = [&](const tenslet::shape& list) {
    tenslet::shape result;
    for (const std::int64_t source : order) result.push_back(list[static_cast<std::size_t>(source)]);
    return result;
  };
  host_tensor result(arranged(values.extents));
  reference::for_each_index(values.extents,
                            [&](const tenslet::shape& at) { result[arranged(at)] = values[at]; });
  return result;
}

inline tenslet::shape random_order(std::mt19937& random, std::size_t rank) {
  tenslet::shape order;
  for (std::size_t axis = 0; axis < rank; ++axis) {
    order.push_back(static_cast<std::int64_t>(axis));
    std::swap(order[axis], order[random() % (axis + 1)]);
  }
  return order;
}

}  // namespace support
