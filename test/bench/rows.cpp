// Norms, softmax, reductions, and the element-wise work and concatenation between a network's layers.
#include <tenslet/api/arrange.hpp>
#include <tenslet/api/rows.hpp>

#include "workload.hpp"

namespace bench::rows {

/// Either side stays within 10^-5 of the `range` of the results.
template <class Operation>
problem on(const Operation& what, const descriptor& from, float range) {
  return {what, from, {from.type, from.layout, output_shape(what, from.extents)}, 2e-5F * range};
}

template <class Operation>
problem on_several(const Operation& what, const std::vector<descriptor>& inputs, data_type type) {
  problem work(what, inputs[0], {type, inputs[0].layout, detail::output_shape(what.definition(), inputs)});
  work.inputs = inputs;
  return work;
}

/// An even spread lies within sqrt(3) deviations of its mean, and the scale and the bias are below 1 in size.
constexpr float norm_range = 3;

problem layer_norm(harness& device) {
  const descriptor each{f16(), bfyx(), {1, 1, 1, 768}};
  return on(normalize<normalization::layer>({.scale = device.random(each), .bias = device.random(each)}),
            {f16(), bfyx(), {512, 1, 197, 768}}, norm_range);
}

problem group_norm(harness& device) {
  const descriptor each{f16(), byxf(), {1, 256, 1, 1}};
  return on(normalize<normalization::group>(
                {.groups = 32, .scale = device.random(each), .bias = device.random(each)}, swish()),
            {f16(), byxf(), {16, 256, 128, 128}}, norm_range);
}

problem any_rows(dice& random, harness& /*device*/) {
  const descriptor from{random.pick<data_type>({f32(), f16(), f16()}),
                        random.pick<layout>({bfyx(), bfyx(), byxf(), byxf(), b_fs_yx_fsv16()}),
                        {1, random.pick<std::int64_t>({16, 21, 32, 96, 256, 768}), random.extent(7, 200),
                         random.extent(7, 200)}};
  const std::int64_t axis = random.one_in(2) || from.layout != bfyx::value ? 1 : 3;
  const auto length = static_cast<float>(from.extents[static_cast<std::size_t>(axis)]);
  problem drawn = random.pick(
      {on(softmax({axis}), from, 1), on(normalize<normalization::layer>({{axis}}), from, std::sqrt(length)),
       on(normalize<normalization::instance>(), from, norm_range),
       on(reduce<reduction::mean>({{2, 3}}), from, 1), on(reduce<reduction::maximum>({{axis}}), from, 0),
       on_several(argmax({axis}), {from}, i32())});
  enlarge(random, drawn.inputs[0], drawn.outputs[0]);
  return drawn;
}

const descriptor classes{f16(), bfyx(), {16, 21, 512, 512}}, scores{f16(), bfyx(), {128, 12, 197, 197}};
const descriptor wide_part{f16(), byxf(), {32, 128, 80, 80}}, part{f16(), byxf(), {32, 64, 80, 80}};

const registration all(
    {.workloads = {{"rows-layer-norm", layer_norm},
                   {"rows-group-norm", group_norm},
                   row("rows-softmax", on(softmax({-1}), scores, 1)),
                   row("rows-softmax-features", on(softmax(), classes, 1)),
                   row("rows-argmax-features", on_several(argmax(), {classes}, i64())),
                   row("rows-broadcast",
                       on_several(elementwise(binary::product),
                                  {{f16(), byxf(), {64, 256, 56, 56}}, {f16(), byxf(), {64, 256, 1, 1}}},
                                  f16())),
                   row("rows-concat", on_several(concat(), {wide_part, part, part, part}, f16())),
                   row("rows-compare", on_several(elementwise(binary::less), {scores, scores}, boolean()))},
     .sweeps = {{"rows", any_rows}}});

}  // namespace bench::rows
