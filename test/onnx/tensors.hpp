// Host tensors for the tests of tenslet::onnx.
#pragma once

#include <cmath>
#include <string>
#include <vector>

#include <tenslet/onnx.hpp>
#include <tenslet/onnx/array.hpp>

#include "support/catch.hpp"

namespace onnx_tests {

using tenslet::data_type;
using tenslet::onnx_shape;
using tenslet::onnx_tensor;
using tenslet::onnx_import::array;

inline array array_of(const onnx_tensor& tensor) {
  return {tenslet::onnx_import::element_of(tensor.type),
          tensor.extents,
          {reinterpret_cast<const char*>(tensor.bytes.data()), tensor.bytes.size()}};
}

inline std::vector<double> numbers_of(const onnx_tensor& tensor) { return array_of(tensor).reals(); }

inline onnx_tensor tensor_of(const std::string& name, data_type type, const onnx_shape& extents,
                             const std::vector<double>& numbers) {
  const array values = array::of_reals(tenslet::onnx_import::element_of(type), extents, numbers);
  const std::span bytes = std::as_bytes(std::span(values.bytes()));
  return {name, type, extents, {bytes.begin(), bytes.end()}};
}

/// Integers are equal. Floats are within `share` of their size, or of a thousandth of the largest where sums
/// cancel.
inline void check_close(const onnx_tensor& found, const onnx_tensor& wanted, double share) {
  CHECK(found.type == wanted.type);
  CHECK(found.extents == wanted.extents);
  if (found.type != wanted.type || found.extents != wanted.extents) return;
  if (!tenslet::detail::is_float(wanted.type)) {
    CHECK(array_of(found).integers() == array_of(wanted).integers());
    return;
  }
  const std::vector<double> ours = numbers_of(found), theirs = numbers_of(wanted);
  double largest = 0;
  for (const double value : theirs)
    largest = std::isfinite(value) ? std::max(largest, std::abs(value)) : largest;
  for (std::size_t index = 0; index < theirs.size(); ++index) {
    const double a = ours[index], b = theirs[index];
    if (a == b || (std::isnan(a) && std::isnan(b)) ||
        (std::isfinite(b) && std::abs(a - b) <= share * (std::abs(b) + largest / 1000)))
      continue;
    FAIL_CHECK("element " << index << " of '" << wanted.name << "' is " << a << ", not " << b);
    return;
  }
}

}  // namespace onnx_tests
