// Known answers, and inputs that other libraries got wrong.
#include <tenslet/api/copy.hpp>

#include "pool_checks.hpp"

using namespace tenslet;
using namespace support;
using reference::infinity;
using reference::not_a_number;

namespace {

host_tensor row_of(std::vector<number> values) {
  const shape extents{1, 1, 1, std::ssize(values)};
  return host_tensor(extents, std::move(values));
}

host_tensor square_of(std::int64_t side, number value) {
  return host_tensor({1, 1, side, side}, std::vector<number>(static_cast<std::size_t>(side * side), value));
}

}  // namespace

TEST_CASE("averages count declared pads or not, and never the overhang of ceil mode", "[long]") {
  const pool_parameters given{
      .window = {3}, .stride = {2}, .pad_begin = {1}, .pad_end = {1}, .ceil_mode = true};
  const host_tensor ramp = row_of({1, 2, 3, 4, 5, 6});
  check_example(pooling::maximum, given, f32(), ramp, {2, 4, 6, 6});
  check_example(pooling::average, given, f32(), ramp, {1, 3, 5, 3});
  check_example(pooling::average_no_padding, given, f32(), ramp, {1.5, 3, 5, 6});
  check_example(pooling::average, {.window = {4}, .stride = {3}, .pad_end = {1}, .ceil_mode = true}, f32(),
                row_of({1, 2, 3, 4, 5}), {2.5, 3});
}

TEST_CASE("a window past the input, which an explicit size allows, is written", "[oclgrind]") {
  const pool_parameters given{.window = {2}, .output_size = {3}};
  check_example(pooling::maximum, given, f32(), row_of({1, 2, 3}), {2, 3, -infinity});
  check_example(pooling::average, given, f32(), row_of({1, 2, 3}), {1.5, 3, 0});
}

TEST_CASE("maximum passes -infinity and NaN of either sign on", "[oclgrind]") {
  const data_type type = GENERATE(data_type::f16, data_type::bf16, data_type::f32);
  check_example(pooling::maximum, {.window = {2}}, type,
                row_of({-infinity, -infinity, 1, not_a_number, -not_a_number, infinity, -2, -1}),
                {-infinity, not_a_number, not_a_number, -1});
}

TEST_CASE("the argmax is the first maximum, counted over the whole input") {
  constexpr float lowest = -std::numeric_limits<float>::infinity(),
                  missing = std::numeric_limits<float>::quiet_NaN();
  const tensor<f32, bfyx> input(test_context(), {2, 2, 2, 2});
  input.write({lowest, lowest, lowest, lowest, 1, missing, 9, missing, -0.0F, 0, -1, 0, 3, 7, 7, 2});
  const auto [values, argmax] = evaluate_with_argmax(input, {.window = {2, 2}});
  CHECK(argmax.read() == std::vector<std::int64_t>{0, 5, 8, 13});
  CHECK(values.read()[0] == lowest);
}

TEST_CASE("the argmax is exact past 2^24, and steps along z") {
  const tensor<u8, bfzyx> input(test_context(), {1, 1, 2, 4097, 2049});
  const tensor<u8, bfzyx> values(test_context(), {1, 1, 1, 2, 2});
  const tensor<i32, bfzyx> argmax(test_context(), {1, 1, 1, 2, 2});
  input.view({0, 0, 1, 4096, 2048}, {1, 1, 1, 1, 1}).write({9});
  pool_with_argmax(input, values, argmax, {.window = {2, 1, 1}, .stride = {2, 4096, 2048}});
  CHECK(argmax.read() == std::vector<std::int32_t>{0, 2048, 4096 * 2049, 2 * 4097 * 2049 - 1});
}

TEST_CASE("sums neither stall nor overflow", "[long]") {
  check_example(pooling::average, {.global = true}, f16(), square_of(64, 1), {1});
  check_example(pooling::average, {.window = {17, 17}}, i16(), square_of(17, 32767), {32767});
  check_example(pooling::average, {.global = true}, u16(), square_of(200, 65535), {65535});
  constexpr number most = 0x1p63L - 1;
  check_example(pooling::average, {.window = {3}}, i64(),
                row_of({most, most, most - 3, -most - 1, -most - 1, -most + 1}), {most - 1, -most});
  check_example(pooling::average, {.window = {2}}, f32(), row_of({infinity, 1, -infinity, infinity}),
                {infinity, not_a_number});
}

TEST_CASE("a very long average stays within 10^-5 of its range, in every kernel", "[kernels][long]") {
  // The roundings of a constant all go one way.
  constexpr float level = 200.7F;
  const pool_parameters global{.global = true}, halves{.output_size = {1, 2}, .adaptive = true};
  kernel_trials trials;
  for (const auto& [from, given] : std::vector<std::pair<descriptor, pool_parameters>>{
           {{f32(), bfyx(), {1, 1, 4096, 4096}}, global},
           {{f32(), byxf(), {1, 2, 1, 1 << 20}}, global},
           {{f32(), byxf(), {1, 2, 4096, 3}}, global},
           {{f32(), bfyx(), {1, 2, 1, 1 << 20}}, halves},
           {{f32(), bfyx(), {1, 2, 3, 30'000}}, halves},
           {{f32(), bfyx(), {1, 2, 4096, 40}}, halves},
           {{f32(), bfyx(), {1, 1, 40, 100}}, {.window = {40, 40}, .stride = {1, 30}}}}) {
    const tensor<f32, bfyx> levels(test_context(), from.extents);
    levels.write(std::vector(static_cast<std::size_t>(element_count(from.extents)), level));
    const any_tensor input(test_context(), levels.buffer(), from);
    const tensor<f32, bfyx> output(test_context(), output_shape(pool<average>(given), from.extents));
    trials.for_each(pool<average>(given), {from}, {output.descriptor()}, [&](const prepared& call) {
      call(input, output);
      for (const float mean : output.read()) CHECK(std::abs(mean - level) <= 1e-5 * level);
    });
  }
}

TEST_CASE("integer averages round half to even") {
  check_example(pooling::average, {.window = {4}}, i8(), row_of({-1, -2, -3, -4, 2, 3, 4, 5, 0, 0, 0, 2}),
                {-2, 4, 0});
}

TEST_CASE("an epilogue gets the unrounded average") {
  const tensor<i8, bfyx> input(test_context(), {1, 1, 1, 4});
  input.write({-1, -2, -3, -4});
  CHECK(evaluate(pool<average>({.window = {4}}, round_half_away_from_zero()), input).read() ==
        std::vector<std::int8_t>{-3});
  CHECK(evaluate<f32>(pool<average>({.window = {4}}), input).read() == std::vector{-2.5F});
}

TEST_CASE("each lane of a block has its own feature index", "[long]") {
  std::mt19937 random = seeded(20);
  const host_tensor values = reference::random_tensor(random, i8(), {1, 17, 4, 4}, 7);
  std::vector<float> factors;
  while (factors.size() < 17) factors.push_back(static_cast<float>(factors.size() + 1));
  host_tensor exact = reference::pool(pooling::average, {.window = {2, 2}}, values, i8()).values;
  reference::for_each_index(exact.extents,
                            [&](const shape& at) { exact[at] *= static_cast<number>(at[1] + 1); });
  kernel_trials().check_each(pool<average>({.window = {2, 2}}, scale(factors)),
                             {i8(), b_fs_yx_fsv16(), values.extents}, values,
                             {i8(), b_fs_yx_fsv16(), exact.extents}, exact);
}

TEST_CASE("adaptive pooling takes its size from the output") {
  const tensor<f32, bfyx> input(test_context(), {1, 1, 1, 5}), output(test_context(), {1, 1, 1, 3});
  input.write({1, 2, 3, 4, 5});
  pool<average>(input, output, {.adaptive = true});
  CHECK(output.read() == std::vector{1.5F, 3.0F, 4.5F});
}

TEST_CASE("pooling an empty tensor does nothing") {
  const tensor<f32, bfyx> input(test_context(), {2, 3, 0, 8});
  CHECK(evaluate(pool<maximum>({.window = {2, 2}}), input).extents() == shape{2, 3, 0, 4});
}
