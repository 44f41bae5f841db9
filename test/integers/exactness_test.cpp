// Integers stay exact through every operator and step whose result is an integer.
#include <tenslet/tenslet.hpp>

#include "support/properties.hpp"

namespace exactness_tests {

using namespace tenslet;
using namespace support;

namespace {

using numbers = std::vector<number>;

/// No f32, and no f64, holds it.
constexpr std::int64_t large = (std::int64_t{1} << 60) + 1;
constexpr number most = 0x1p63L - 1;

any_tensor row_of(data_type type, const numbers& values) {
  const shape extents{1, 1, 1, std::ssize(values)};
  return guarded_tensor({type, bfyx{}, extents}, host_tensor(extents, values)).tensor();
}

/// Holds a row of results to `exact`, for each kernel in turn.
template <class Operation>
void check_row(kernel_trials& trials, const Operation& what, const std::vector<any_tensor>& inputs,
               data_type to, const numbers& exact) {
  const descriptor result{to, bfyx{}, {1, 1, 1, std::ssize(exact)}};
  trials.next_turn().for_each(what, detail::tensor_list(inputs).descriptors(), {result},
                              [&](const prepared& call) {
                                const guarded_tensor output(result);
                                call(inputs, output.tensor());
                                check_stored(output.download(), host_tensor(result.extents, exact), to);
                              });
}

}  // namespace

TEST_CASE("steps that give integers keep all their digits", "[oclgrind][long]") {
  kernel_trials trials;
  check_row(trials, reorder({}, relu()), {row_of(i32{}, {123456789, -5})}, i32{}, {123456789, 0});
  const any_tensor wide = row_of(i64{}, {large, -large, 3});
  check_row(
      trials,
      reorder({}, tenslet::abs() | negative() | affine(3, large) | subtract(wide) | clamp(-most, large + 2)),
      {wide}, i64{}, {-3.0L * large, -large, large - 12});
  check_row(trials, reorder({}, square() | tenslet::min(large) | tenslet::max(-1)),
            {row_of(i32{}, {INT32_MIN, 99999})}, i64{}, {large, 9999800001});
}

TEST_CASE("steps saturate past 64 bits, and a float goes on from the true size", "[oclgrind]") {
  kernel_trials trials;
  const any_tensor extremes = row_of(i64{}, {0x1p62L, -0x1p63L});
  check_row(trials, reorder({}, scale(-4)), {extremes}, i64{}, {-0x1p63L, most});
  check_row(trials, reorder({}, scale(-4) | scale(0.5F)), {extremes}, f32{}, {-0x1p63L, 0x1p64L});
}

TEST_CASE("a one-shot call tells apart operands that round to the same float") {
  const any_tensor zero = row_of(i32{}, {0});
  const tensor<i32, bfyx> sum(test_context(), {1});
  for (const std::int32_t addend : {1 << 30, (1 << 30) + 1}) {
    reorder(zero, sum, add(addend));
    CHECK(sum.read()[0] == addend);
  }
}

TEST_CASE("element-wise integers saturate", "[oclgrind]") {
  kernel_trials trials;
  const std::vector bytes{row_of(u8{}, {200, 3}), row_of(u8{}, {100, 7})};
  check_row(trials, elementwise(binary::sum), bytes, u8{}, {255, 10});
  check_row(trials, elementwise(binary::difference), bytes, u8{}, {100, 0});
  const std::vector wide{row_of(i64{}, {large, -0x1p63L}), row_of(i64{}, {3, -1})};
  check_row(trials, elementwise(binary::product, add(-1)), wide, i64{}, {3.0L * large - 1, most - 1});
  constexpr std::int64_t third = large / 3;
  check_row(trials, elementwise(binary::quotient), wide, i64{}, {third, most});
}

TEST_CASE("operators that pick integers hand them to the epilogue whole", "[oclgrind][long]") {
  kernel_trials trials;
  const any_tensor wide = row_of(i64{}, {large, large + 1, -large, -large - 1});
  check_row(trials, pool<maximum>({.window = {2}}, add(1)), {wide}, i64{}, {large + 2, 1 - large});
  check_row(trials, resample<nearest>({.placement = {{1}, {2}}, .fill = large + 4}, add(1)), {wide}, i64{},
            {large + 5, large + 1, 1 - large});
  check_row(trials, resample<nearest>({.placement = {{1}, {1}}, .fill = 123456789}), {row_of(u8{}, {7})},
            i32{}, {123456789, 7});
  check_row(trials, pad({.end = {0, 0, 0, 1}}, add(1)), {wide}, i64{},
            {large + 1, large + 2, 1 - large, -large, 1});
}

TEST_CASE("an 8-bit convolution adds an i32 bias without overflow", "[oclgrind][long]") {
  kernel_trials trials(8);  // The variant with the smallest tiles.
  const auto layer = convolve(row_of(i8{}, {100}), {.bias = row_of(i32{}, {INT32_MAX - 150})}, relu());
  const any_tensor bytes = row_of(u8{}, {1, 2});
  check_row(trials, layer, {bytes}, i32{}, {INT32_MAX - 50, INT32_MAX});
  check_row(trials, layer, {bytes}, i64{}, {INT32_MAX - 50, INT32_MAX + 50.0L});
}

TEST_CASE("an 8-bit convolution's sum may pass 32 bits") {
  constexpr std::size_t terms = 70'000;
  kernel_trials trials;
  check_row(trials, convolve(row_of(i8{}, numbers(terms, -128))), {row_of(u8{}, numbers(terms, 255))}, i64{},
            {-128.0L * 255 * terms});
}

TEST_CASE("every convolution kernel keeps the weights and the bias that it was prepared with", "[long]") {
  const descriptor row{i32{}, bfyx{}, {1, 1, 1, 1}};
  const any_tensor input = row_of(u8{}, {2});
  const tensor<i8, bfyx> weights(row_of(i8{}, {3}));
  const tensor<i32, bfyx> bias(row_of(i32{}, {10})), output(test_context(), row.extents);
  kernel_trials().for_each(convolve(weights, {.bias = bias}), {input.descriptor()}, {row},
                           [&](const prepared& call) {
                             weights.write({0}), bias.write({0});
                             call(input, output);
                             CHECK(output.read()[0] == 16);
                             weights.write({3}), bias.write({10});
                           });
}

}  // namespace exactness_tests
