// Axes so long that formulas stand in for their tables.
#include <tenslet/api/preprocess.hpp>

#include "resample_checks.hpp"

using namespace tenslet;
using namespace support;

namespace {

/// A weight that is worked out in f32 has up to 8 roundings, and so has the sum that normalises it. The
/// weights of each axis add up to less than 2 in magnitude.
number weights_error(const shape& extents, number magnitude) {
  const auto axes = static_cast<int>(extents.size()) - 2;
  return axes * 16 * 0x1p-24L * (1 << axes) * magnitude;
}

/// Tries every kernel, or without `trials` the device's own.
void check_formulas(kernel_trials* trials, std::mt19937& random, resample_mode mode,
                    const resample_parameters& given, const descriptor& from, const descriptor& to,
                    bool wide_indices = false) {
  const host_tensor values =
      with_non_finite(random, from.type, reference::random_tensor(random, from.type, from.extents, 200));
  const auto [exact, sums] = reference::resample(mode, given, values, to.extents);
  const number error = mode == resample_mode::nearest ? 0 : sums + weights_error(to.extents, 200);
  const auto what = limited(resample(mode, given), 0);
  if (trials != nullptr) return trials->check_each(what, from, values, to, exact, error, wide_indices);
  const guarded_tensor input(from, values), output(to);
  const prepared call = prepare(what, input.tensor(), output.tensor());
  INFO(call.explain());
  call(input.tensor(), output.tensor());
  check_stored(output.download(), exact, to.type, error);
}

template <class Type>
tensor<Type, byxf> random_bytes(std::mt19937& random, const shape& extents) {
  using byte = typename tensor<Type, byxf>::value_type;
  std::vector<byte> bytes(static_cast<std::size_t>(element_count(extents)));
  for (byte& each : bytes) each = static_cast<byte>(random());
  tensor<Type, byxf> made(test_context(), extents);
  made.write(bytes);
  return made;
}

/// The largest difference between the results of formulas and of tables.
template <class Operation>
float difference_from_tables(const Operation& what, const any_tensor& input, const shape& to) {
  const auto result = [&](std::int64_t limit) {
    const tensor<f32, bfyx> output(test_context(), to);
    prepare(test_context(), limited(what, limit), {input.descriptor()}, {output.descriptor()})(input, output);
    return output.read();
  };
  const std::vector<float> worked_out = result(0), looked_up = result(INT64_MAX);
  float largest = 0;
  for (std::size_t each = 0; each < looked_up.size(); ++each) {
    const float difference = std::abs(worked_out[each] - looked_up[each]);
    largest = std::isnan(difference) ? INFINITY : std::max(largest, difference);
  }
  return largest;
}

}  // namespace

TEST_CASE("formulas serve every kernel", "[kernels][oclgrind][long]") {
  using enum resample_mode;
  std::mt19937 random = seeded(10);
  kernel_trials trials;
  const resample_parameters placed{
      .pad_begin = {1, 2}, .pad_end = {2, 1}, .placement = {{1, -2}, {4, 30}}, .fill = 7};
  check_formulas(&trials.next_turn(), random, linear, placed, {u8(), byxf(), {2, 9, 1, 21}},
                 {f32(), byxf(), {2, 9, 6, 37}});
  check_formulas(&trials.next_turn(), random, nearest, placed, {u8(), bfyx(), {1, 2, 3, 50}},
                 {u8(), bfyx(), {1, 2, 6, 37}}, true);
  check_formulas(&trials.next_turn(), random, lanczos, {}, {f32(), bfzyx(), {1, 1, 3, 4, 40}},
                 {f32(), bfzyx(), {1, 1, 4, 2, 17}});
  check_formulas(&trials.next_turn(), random, nearest, {.antialias = true},
                 {f32(), bfzyx(), {1, 1, 4, 3, 40}}, {f32(), bfzyx(), {1, 1, 1, 1, 9}});
}

TEST_CASE("formulas keep their digits where only the tails of a filter reach the source", "[long]") {
  std::mt19937 random = seeded(14);
  constexpr std::int64_t resized = 1 << 25;
  const resample_parameters last_outputs{.coordinates = coordinates::tf_half_pixel_for_nn,
                                         .exclude_outside = true,
                                         .placement = {{40 - resized}, {resized}}};
  for (const resample_mode mode : {resample_mode::linear, resample_mode::cubic, resample_mode::lanczos}) {
    for (const std::int64_t length : {2, 7}) {
      check_formulas(nullptr, random, mode, last_outputs, {f32(), bfyx(), {1, 1, 1, length}},
                     {f32(), bfyx(), {1, 1, 1, 40}});
    }
  }
}

TEST_CASE("formulas follow every mode's definition, for any parameters", "[long]") {
  std::mt19937 random = seeded(11);
  for (int round = 0; round < 140; ++round) {
    const resample_mode mode = own_modes[static_cast<std::size_t>(round) % own_modes.size()];
    const shape from{1, 2, draw(random, 1, 12), draw(random, 4, 24)};
    shape to{1, 2, draw(random, 1, 12), draw(random, 1, 24)};
    const resample_parameters given = random_parameters(random, mode, from, to, true);
    check_formulas(nullptr, random, mode, given, {f32(), bfyx(), from, {.offset = 1}},
                   {f32(), bfyx(), to, {.offset = 1}});
  }
}

TEST_CASE("formulas round a long row's positions as each framework does", "[long]") {
  using enum resample_mode;
  std::mt19937 random = seeded(12);
  const resample_parameters corners{.coordinates = coordinates::align_corners}, smooth{.antialias = true};
  // Past 2^23 a float has no room for half a pixel. Ratios of small numbers give many ties. From i8 the
  // presets follow their float paths, whose results show small errors.
  const std::vector<std::pair<any_tensor, std::int64_t>> rows{
      {random_bytes<i8>(random, {1, 1, 1, 20'000'000}), 600'000},
      {random_bytes<i8>(random, {1, 1, 1, 90'000}), 300'000},
      {random_bytes<i8>(random, {1, 1, 1, 37}), 100'003}};
  for (auto [mode, given] :
       std::vector<std::pair<resample_mode, resample_parameters>>{{nearest, {}},
                                                                  {opencv_nearest, {}},
                                                                  {pillow_nearest, {}},
                                                                  {torch_nearest, {}},
                                                                  {torch_nearest_exact, {}},
                                                                  {opencv_linear, {}},
                                                                  {opencv_area, {}},
                                                                  {area, {}},
                                                                  {pillow_bilinear, {}},
                                                                  {torch_bilinear, {}},
                                                                  {torch_bilinear, corners},
                                                                  {torch_bilinear, smooth},
                                                                  {torch_bicubic, {}}}) {
    for (const auto& [input, to] : rows) {
      constexpr std::int64_t shown = 30'000;
      const std::int64_t from = input.extents()[3];
      given.placement = {{shown - to}, {to}};
      INFO(name_of(mode) << " from " << from << " to " << to);
      const bool picks = detail::rule_of(mode).picks();
      // Both sides sum the same taps, up to twice the ratio of them, with a rounding for each.
      const number sums =
          2 * (4 + 2 * static_cast<number>(from) / static_cast<number>(to)) * 0x1p-24L * 2 * 255;
      CHECK(difference_from_tables(resample(mode, given), input, {1, 1, 1, shown}) <=
            (picks ? 0 : sums + weights_error({1, 1, 1}, 255)));
    }
  }
}

TEST_CASE("formulas serve a list of regions that the host picks for", "[oclgrind]") {
  std::mt19937 random = seeded(13);
  const frame_format format{pixel_format::grey, 64, 48, 2};
  const std::vector<rectangle> regions{{3, 1, 26, 26, 1}, {-4, 7, 44, 53}, {0, 0, 0, 2}, {20, 20, 7, 20, 1}};
  CHECK(difference_from_tables(preprocess(resample_mode::pillow_nearest, format,
                                          {.fit = fit::letterbox, .fill = 3}, {}, regions),
                               random_bytes<u8>(random, {2, 1, 48, 64}), {4, 1, 22, 23}) == 0);
}

TEST_CASE("scratch memory stays below the tensors, however long an axis is") {
  constexpr std::int64_t length = 1'500'000;
  for (const resample_mode mode : {resample_mode::nearest, resample_mode::cubic, resample_mode::lanczos}) {
    for (const auto& [from, to] :
         std::vector<std::pair<shape, shape>>{{{1, 1, 1, 100}, {1, 1, 1, length}},
                                              {{1, 1, length, 1}, {1, 1, 1000, 2}},
                                              {{1, 1, 7, length}, {1, 1, 7, length}}}) {
      const detail::request asked = resample(mode).request();
      const detail::problem task = asked.on({{u8(), bfyx(), from}}, {{u8(), bfyx(), to}});
      for (const device_kind kind : {device_kind::gpu, device_kind::cpu}) {
        INFO(describe(task));
        CHECK(detail::choose(task, asked.candidates(task.tags()), {.kind = kind}).steps.own_bytes() <
              element_count(from) + element_count(to));
      }
    }
  }
}
