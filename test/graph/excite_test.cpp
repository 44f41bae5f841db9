// The gate of a squeeze-and-excite block: when a graph joins it, and what its kernels give.
#include <cmath>
#include <numbers>

#include "building.hpp"

namespace graph_tests {

namespace {

number activated(std::string_view name, number input) {
  if (name == "relu") return std::max<number>(input, 0);
  if (name == "swish") return input / (1 + std::exp(-input));
  if (name == "hswish") return input * std::clamp<number>(input + 3, 0, 6) / 6;
  return name == "gelu" ? input * (1 + std::erf(input / std::numbers::sqrt2_v<number>)) / 2 : input;
}

/// Exact results, and how far a kernel's may lie from them.
struct bounded {
  host_tensor values;
  number error;
};

/// A sum in f32 of `terms` terms whose sizes add up to `size`.
number error_of_sum(std::int64_t terms, number size) {
  return static_cast<number>(terms + 2) * 0x1p-24L * size;
}

bounded rounded(const bounded& given, data_type type) {
  const number unit = std::ldexp(1.0L, -reference::range_of(type).digits);
  return {given.values, given.error + unit * (given.values.largest_magnitude() + given.error)};
}

struct random_layer {
  host_tensor weights, bias;
  detail::excite_layer stored;

  /// An output has about four weights that are not 0. Each term then stands out far above the bound.
  random_layer(std::mt19937& random, data_type type, std::int64_t outputs, std::int64_t inputs, bool has_bias)
      : weights(reference::random_tensor(random, type, {outputs, inputs, 1, 1}, 1)),
        bias(reference::random_tensor(random, f32{}, {1, outputs, 1, 1}, has_bias ? 1 : 0)) {
    for (number& each : weights.values) each *= draw(random, 1, inputs) <= 4 ? 1 : 0;
    stored.weights =
        guarded_tensor(with_random_spacing(random, planar(weights.extents, type)), weights).tensor().bound();
    if (has_bias) stored.bias = guarded_tensor(planar(bias.extents), bias).tensor().bound();
  }

  bounded applied_to(const bounded& input) const {
    const std::int64_t inputs = weights.extents[1];
    number gain = 0;
    host_tensor sums =
        reference::tabulated({input.values.extents[0], weights.extents[0], 1, 1}, [&](const shape& at) {
          number sum = bias[at], size = 0;
          for (std::int64_t each = 0; each < inputs; ++each) {
            sum += weights[{at[1], each, 0, 0}] * input.values[{at[0], each, 0, 0}];
            size += std::abs(weights[{at[1], each, 0, 0}]);
          }
          gain = std::max(gain, size);
          return sum;
        });
    return {sums, gain * input.error + error_of_sum(inputs, 1 + gain * input.values.largest_magnitude())};
  }
};

bounded means_of(const host_tensor& image) {
  const std::int64_t pixels = image.extents[2] * image.extents[3];
  host_tensor means({image.extents[0], image.extents[1], 1, 1});
  reference::for_each_index(image.extents, [&](const shape& at) { means[at] += image[at] / pixels; });
  return {means, error_of_sum(pixels, image.largest_magnitude())};
}

void check_excite(kernel_trials& trials, std::mt19937& random, const descriptor& from,
                  std::size_t activation) {
  const std::int64_t hidden = draw(random, 1, 40),
                     outputs = activation % 2 == 0 ? draw(random, 1, 2 * from.extents[1]) : from.extents[1];
  const random_layer first(random, from.type, hidden, from.extents[1], draw(random, 0, 3) != 0),
      second(random, from.type, outputs, hidden, draw(random, 0, 3) != 0);
  const host_tensor image = reference::random_tensor(random, from.type, from.extents, 4);
  bounded middle = first.applied_to(rounded(means_of(image), from.type));
  for (number& each : middle.values.values) each = activated(detail::excite_activations[activation], each);
  // No activation is steeper than 1.5, or further off than 10^-6 of its input.
  middle.error = 1.5L * middle.error + 1e-6L * (1 + middle.values.largest_magnitude());
  bounded result = second.applied_to(rounded(middle, from.type));
  for (number& each : result.values.values) each = -each;
  const bool scales_input = outputs == from.extents[1];
  if (scales_input) {
    const bounded gate = rounded(result, from.type);
    result = rounded(
        {reference::tabulated(from.extents, [&](const shape& at) { return image[at] * gate.values[at]; }),
         4 * gate.error},
        f32{});
  }
  trials.check_each(detail::excite({first.stored, activation, second.stored, scales_input}, negative()), from,
                    image, {from.type, byxf{}, result.values.extents, {.offset = 8}}, result.values,
                    result.error);
}

void check_excites(std::initializer_list<std::pair<data_type, layout>> forms, std::int64_t side) {
  std::mt19937 random = seeded(1);
  kernel_trials trials;
  for (const auto& [type, order] : forms) {
    for (std::size_t activation = 0; activation < detail::excite_activations.size(); ++activation) {
      const shape extents{draw(random, 1, 2), 8 * draw(random, 1, side), draw(random, 1, side),
                          draw(random, 1, side)};
      check_excite(trials, random, {type, order, extents, {.offset = activation == 1 && side > 5 ? 1 : 0}},
                   activation);
    }
  }
  trials.check_every_kernel_ran();
}

lines planned_block(const shape& extents, std::int64_t hidden, const epilogue& activation,
                    bool shows_means = false) {
  graph net;
  const value x = net.input("x", {f16{}, byxf{}, extents}),
              means = net.add(pool<average>({.global = true}), x);
  const value middle = net.add(activation, convolved(net, means, hidden, 1));
  const value gate = net.add(logistic(), convolved(net, middle, extents[1], 1));
  net.output("y", net.add(elementwise(binary::product), {x, gate}), byxf{});
  if (shows_means) net.output("means", means);
  return work_of(detail::run_passes(network_of(net), a_gpu, {}));
}

}  // namespace

TEST_CASE("a squeeze-and-excite gate is one node, as far as one compute unit is quick at it") {
  const lines joined{"excite | logistic", "reorder | multiply"}, after_pooling{"pool", joined[0], joined[1]};
  CHECK(planned_block({1, 96, 14, 14}, 4, swish()) == lines{"excite | logistic"});
  CHECK(planned_block({64, 256, 96, 96}, 24, relu()) == joined);
  CHECK(planned_block({1, 256, 96, 96}, 24, relu()) == after_pooling);
  CHECK(planned_block({1, 96, 14, 14}, 4, swish(), true)[0] == "pool");
  CHECK(planned_block({1, 2048, 7, 7}, 512, relu())[1] == "convolution | relu");
  CHECK(planned_block({1, 96, 14, 14}, 4, leaky_relu(0.1F))[1] == "convolution | leaky_relu");
}

TEST_CASE("each kernel of excite gives the mean's two layers", "[long][oclgrind]") {
  check_excites({{f16{}, byxf{}}}, 5);
}

// Hidden, since it builds two dozen programs.
TEST_CASE("they do so for larger images, in other types and layouts", "[.][thorough]") {
  check_excites({{f16{}, byxf{}}, {f32{}, byxf{}}, {bf16{}, bfyx{}}}, 60);
}

}  // namespace graph_tests
