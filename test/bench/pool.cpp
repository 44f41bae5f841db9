// Pooling.
#include <tenslet/api/pool.hpp>

#include "workload.hpp"

namespace bench::poolings {

pool_parameters square(std::int64_t window, std::int64_t stride, std::int64_t pad, std::size_t axes = 2) {
  return {shape::filled(axes, window), shape::filled(axes, stride), shape::filled(axes, pad),
          shape::filled(axes, pad)};
}

/// Maxima and integer averages are exact. Floats are below 1 in size, so a mean errs by at most 2^-24 for
/// each addition that a term goes through, on either side.
problem pooled(pooling mode, const pool_parameters& given, const descriptor& from) {
  const auto what = pool(mode, given);
  const descriptor to{from.type, from.layout, output_shape(what, from.extents)};
  const std::int64_t additions =
      given.window.empty() ? from.extents[2] + from.extents[3] : element_count(given.window);
  const bool exact = mode == pooling::maximum || !detail::is_float(from.type);
  return {what, from, to, exact ? 0 : static_cast<float>(additions + 2) * 0x1p-23F};
}

problem quantized(const descriptor& from) {
  const auto what = pool<maximum>(square(3, 2, 1), relu() | quantize(0.01F));
  return {what, from, {i8(), from.layout, output_shape(what, from.extents)}};
}

problem any_pooling(dice& random, harness& /*device*/) {
  const auto mode =
      random.pick({pooling::maximum, pooling::maximum, pooling::average, pooling::average_no_padding});
  const auto type = random.pick<data_type>({f32(), f32(), f16(), f16(), f16(), bf16(), u8(), i8()});
  const std::int64_t features = random.features();
  const double largest = features < 16 ? 1500 : 250;
  descriptor from{
      type,
      random.pick<layout>({bfyx(), bfyx(), bfyx(), byxf(), byxf(), b_fs_yx_fsv16(), b_fs_yx_fsv32()}),
      {1, features, random.extent(14, largest), random.extent(14, largest)}};
  pool_parameters given = random.pick<pool_parameters>({square(2, 2, 0),
                                                        square(2, 2, 0),
                                                        square(3, 2, 1),
                                                        square(3, 2, 0),
                                                        square(3, 1, 1),
                                                        square(3, 3, 0),
                                                        square(4, 4, 0),
                                                        square(5, 1, 2),
                                                        square(5, 3, 0),
                                                        square(7, 2, 3),
                                                        square(9, 1, 4),
                                                        {.global = true},
                                                        {.global = true},
                                                        {.output_size = {7, 7}, .adaptive = true}});
  given.ceil_mode = !given.window.empty() && random.one_in(4);
  if (random.one_in(10)) {
    from = {type,
            random.pick<layout>({bfzyx(), bfzyx(), b_fs_zyx_fsv16()}),
            {1, features, random.extent(8, 64), random.extent(14, 100), random.extent(14, 100)}};
    given = random.pick({square(2, 2, 0, 3), square(3, 2, 1, 3)});
  }
  problem drawn = pooled(mode, given, from);
  enlarge(random, drawn.inputs[0], drawn.outputs[0]);
  return drawn;
}

const registration all(
    {.workloads = {row("pool-max",
                       pooled(pooling::maximum, square(3, 2, 1), {f32(), bfyx(), {64, 64, 112, 112}})),
                   row("pool-max-byxf",
                       pooled(pooling::maximum, square(3, 2, 1), {f16(), byxf(), {128, 64, 112, 112}})),
                   row("pool-max-fsv16", pooled(pooling::maximum, square(3, 2, 1),
                                                {i8(), b_fs_yx_fsv16(), {256, 64, 112, 112}})),
                   row("pool-average", pooled(pooling::average_no_padding, square(3, 1, 1),
                                              {f16(), bfyx(), {256, 288, 35, 35}})),
                   row("pool-global-small",
                       pooled(pooling::average, {.global = true}, {f16(), bfyx(), {1024, 2048, 7, 7}})),
                   row("pool-global-large",
                       pooled(pooling::average, {.global = true}, {f32(), bfyx(), {2, 32, 1024, 1024}})),
                   row("pool-max-3d", pooled(pooling::maximum, square(2, 2, 0, 3),
                                             {f16(), bfzyx(), {2, 32, 128, 128, 128}})),
                   row("pool-max-wide",
                       pooled(pooling::maximum, square(13, 1, 6), {f16(), bfyx(), {256, 512, 20, 20}})),
                   row("fused-pool-quantize", quantized({f16(), byxf(), {128, 64, 112, 112}}))},
     .sweeps = {{"pool", any_pooling}}});

}  // namespace bench::poolings
