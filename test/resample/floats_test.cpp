// Where f32 arithmetic could go wrong: weights of zero, and very long windows.
#include "resample_checks.hpp"

using namespace tenslet;
using namespace support;

namespace {

constexpr number infinity = reference::infinity, not_a_number = reference::not_a_number;

/// The limits on tables that give tables, and formulas.
constexpr std::array<std::int64_t, 2> both_samplers{INT64_MAX, 0};

host_tensor row_of(const std::vector<number>& values) {
  return host_tensor({1, 1, 1, std::ssize(values)}, values);
}

/// Every kernel, by table and by formula, on planar f32.
void check_everywhere(resample_mode mode, const resample_parameters& given, const host_tensor& values,
                      const host_tensor& exact, number error = 0) {
  const layout order = values.extents.size() == 4 ? bfyx::value : bfzyx::value;
  for (const std::int64_t limit : both_samplers) {
    INFO("tables of up to " << limit << " bytes");
    kernel_trials().check_each(limited(resample(mode, given), limit), {f32(), order, values.extents}, values,
                               {f32(), order, exact.extents}, exact, error);
  }
}

/// The roundings of a constant all go one way, so it is the hardest input for a sum.
void check_level(resample_mode mode, const descriptor& from, const shape& to, std::int64_t limit) {
  const float level = from.type == data_type::u8 ? 255 : 200.7F;
  const auto count = static_cast<std::size_t>(element_count(from.extents));
  const tensor<f32, bfyx> reals(test_context(), {element_count(from.extents)});
  const tensor<u8, bfyx> bytes(test_context(), {element_count(from.extents)});
  reals.write(std::vector(count, level));
  bytes.write(std::vector<std::uint8_t>(count, 255));
  const any_tensor input(test_context(), from.type == data_type::u8 ? bytes.buffer() : reals.buffer(), from);
  const descriptor result{from.type, from.layout, to};
  const host_tensor exact(to, std::vector<number>(static_cast<std::size_t>(element_count(to)), level));
  kernel_trials().for_each(limited(resample(mode, {.antialias = true}), limit), {from}, {result},
                           [&](const prepared& call) {
                             const guarded_tensor output(result);
                             call(input, output.tensor());
                             check_stored(output.download(), exact, from.type, 1e-5L * level);
                           });
}

}  // namespace

TEST_CASE("a resize to the same size leaves infinities and NaN where they are", "[kernels][long]") {
  const host_tensor image({1, 1, 2, 7},
                          {1, infinity, 3, 4, 5, not_a_number, 7, 8, 9, 10, -infinity, 12, 13, 14});
  // A formula's weight of 1 has up to 8 roundings, on each axis.
  for (const resample_mode mode : {resample_mode::linear, resample_mode::cubic, resample_mode::lanczos})
    check_everywhere(mode, {}, image, image, 16 * 0x1p-24L * 14);
  const host_tensor volume({1, 1, 2, 2, 2}, {1, infinity, 3, 4, 5, 6, not_a_number, 8});
  check_everywhere(resample_mode::linear, {}, volume, volume);
}

TEST_CASE("every form of cell is made again where a zero weight met an infinity",
          "[kernels][oclgrind][long]") {
  std::mt19937 random = seeded(15);
  kernel_trials trials;
  // Enlarging by 3 puts every third output on an input pixel, where the other taps have weights of 0.
  const resample_parameters placed{.placement = {{1, 2}, {6, 15}}, .fill = 7};
  for (const auto& [from, to] : std::vector<std::pair<descriptor, descriptor>>{
           {{f32(), bfyx(), {2, 2, 2, 5}}, {f32(), bfyx(), {2, 2, 8, 24}}},
           {{f32(), bfyx(), {2, 2, 2, 5}}, {f16(), bfyx(), {2, 2, 8, 19}, {.offset = 1}}},
           {{f16(), byxf(), {1, 3, 2, 5}}, {f16(), byxf(), {1, 3, 8, 19}}},
           {{f32(), byxf(), {1, 3, 2, 5}}, {f32(), b_fs_yx_fsv4(), {1, 3, 8, 19}}},
           {{f32(), bfyx(), {1, 5, 2, 5}}, {f32(), byxf(), {1, 5, 8, 20}}},
           {{f16(), b_fs_yx_fsv16(), {1, 19, 2, 5}}, {f16(), b_fs_yx_fsv16(), {1, 19, 8, 19}}}}) {
    host_tensor values = reference::random_tensor(random, from.type, from.extents, 200);
    for (std::size_t each = 0; each < values.values.size(); each += 7) values.values[each] = infinity;
    const auto [exact, error] = reference::resample(resample_mode::linear, placed, values, to.extents);
    trials.check_each(resample<linear>(placed), from, values, to, exact, error);
  }
}

TEST_CASE("the zeros of a widened filter are exact, though its width is not", "[kernels][long]") {
  // At these ratios some taps lie on a zero, or some pixels end where an output does.
  for (const resample_mode mode :
       {resample_mode::area, resample_mode::linear, resample_mode::cubic, resample_mode::lanczos}) {
    for (const auto& [from, to] : {std::pair(35, 21), std::pair(77, 33), std::pair(125, 5)}) {
      // Row y has its infinity at x = y. They are features, so that none reaches another.
      host_tensor values({1, from, 1, from});
      for (std::int64_t each = 0; each < from; ++each) values[{0, each, 0, each}] = infinity;
      const resample_parameters given{.antialias = true};
      check_everywhere(mode, given, values, reference::resample(mode, given, values, {1, from, 1, to}).exact);
    }
  }
}

TEST_CASE("an output that a scale puts past the source takes the edge", "[kernels][long]") {
  const resample_parameters past{.scales = {1}, .exclude_outside = true};
  for (const resample_mode mode : {resample_mode::linear, resample_mode::area, resample_mode::lanczos}) {
    check_everywhere(mode, past, row_of({7}), row_of({7, 7}));
    check_everywhere(mode, past, row_of({1, 2, 3, 4, 5, 6, 7}), row_of({1, 2, 3, 4, 5, 6, 7, 7}),
                     8 * 0x1p-24L * 7);
  }
}

TEST_CASE("a window stays within 10^-5 of its range, however long", "[kernels][long]") {
  using enum resample_mode;
  check_level(area, {f32(), bfyx(), {1, 1, 1, 1 << 24}}, {1, 1, 1, 1}, 0);
  check_level(area, {u8(), bfyx(), {1, 1, 200'000, 1}}, {1, 1, 1, 1}, INT64_MAX);
  check_level(cubic, {f32(), bfyx(), {1, 1, 100'000, 4}}, {1, 1, 2, 4}, 0);
  // The tuned kernels take windows along x only while they fit in local memory.
  for (const auto& [order, features] : {std::pair(bfyx::value, 1), std::pair(byxf::value, 8)}) {
    for (const shape& from : {shape{1, features, 50'000, 9}, shape{1, features, 2, 3000 / features}})
      check_level(area, {f32(), order, from}, {1, features, 1, 1}, INT64_MAX);
  }
  for (const shape& from : {shape{1, 1, 50'000, 1, 9}, shape{1, 1, 300, 300, 9}})
    check_level(area, {f32(), bfzyx(), from}, {1, 1, 1, 1, 2}, INT64_MAX);
}
