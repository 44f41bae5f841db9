// What the property tests of resample share.
#pragma once

#include <tenslet/api/resample.hpp>
#include <tenslet/ops/resample/job.hpp>

#include "reference/resample.hpp"
#include "support/properties.hpp"

namespace support {

using namespace tenslet;

inline constexpr std::array own_modes{resample_mode::nearest,        resample_mode::linear,
                                      resample_mode::cubic,          resample_mode::bilinear_interp,
                                      resample_mode::caffe_bilinear, resample_mode::area,
                                      resample_mode::lanczos};

/// An operator that allows its tables `bytes`, whatever the size of its tensors.
template <class Operator>
class with_table_limit : public Operator {
public:
  with_table_limit(const Operator& usual, std::int64_t bytes) : Operator(usual), bytes_(bytes) {}

  detail::resample_job job(const detail::problem& task) const override {
    detail::resample_job made = Operator::job(task);
    made.most_table_bytes = bytes_;
    return made;
  }

private:
  std::int64_t bytes_;
};

template <class Operator, int Mode>
auto limited(const operation<Operator, Mode>& what, std::int64_t bytes) {
  return operation<with_table_limit<Operator>, Mode>({what.definition(), bytes}, what.fused());
}

/// Every other tensor of floats gets an infinity or NaN in about one place of 50.
inline host_tensor with_non_finite(std::mt19937& random, data_type type, host_tensor values) {
  if (reference::is_integer(type) || draw(random, 0, 1) == 0) return values;
  for (std::size_t left = values.values.size() / 50 + 1; left > 0; --left) {
    values.values[random() % values.values.size()] =
        pick(random, std::array{reference::infinity, -reference::infinity, reference::not_a_number});
  }
  return values;
}

/// Every parameter but the mode, at random. Scales and regions are multiples of 1/8, so that ties are real.
inline resample_parameters random_parameters(std::mt19937& random, resample_mode mode, const shape& from,
                                             shape& to, bool with_fill) {
  resample_parameters given;
  if (mode != resample_mode::area)
    given.coordinates = static_cast<coordinates>(draw(random, 0, with_fill ? 6 : 5));
  given.nearest_rule = static_cast<nearest_rule>(draw(random, 0, 4));
  given.antialias = draw(random, 0, 1) == 0;
  given.exclude_outside = draw(random, 0, 1) == 0;
  given.cubic_coefficient = draw(random, 0, 1) == 0 ? -0.5 : -0.75;
  given.fill = 37;
  const bool padded = with_fill && draw(random, 0, 1) == 0, scaled = draw(random, 0, 2) == 0;
  for (std::size_t axis = 2; axis < from.size(); ++axis) {
    if (padded) given.pad_begin.push_back(draw(random, 0, 2)), given.pad_end.push_back(draw(random, 0, 2));
    if (given.coordinates == coordinates::tf_crop_and_resize) {
      given.region_begin.push_back(static_cast<double>(draw(random, -2, 8)) / 8);
      given.region_end.push_back(static_cast<double>(draw(random, 0, 10)) / 8);
    }
    if (scaled) {
      const std::int64_t length =
          from[axis] + given.pad_begin.value_or(axis - 2, 0) + given.pad_end.value_or(axis - 2, 0);
      const std::int64_t eighths = draw(random, (7 + length) / length, 20);
      given.scales.push_back(static_cast<double>(eighths) / 8);
      // An extent may be anything within a pixel of the scaled one.
      to[axis] = length * eighths / 8 + (draw(random, 0, 2) == 0 ? 1 : 0);
    }
    if (with_fill) {
      given.placement.begin.push_back(draw(random, -1, 2));
      given.placement.extents.push_back(to[axis]);
      to[axis] += draw(random, 0, 3);
    }
  }
  return given;
}

}  // namespace support
