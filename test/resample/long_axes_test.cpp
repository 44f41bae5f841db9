// Axes so long that formulas stand in for their tables.
#include <tenslet/api/preprocess.hpp>

#include "resample_checks.hpp"

using namespace tenslet;
using namespace support;

namespace {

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

/// A weight that is worked out in f32 has up to 8 roundings, and so has the sum that normalises it. The
/// weights of each axis add up to less than 2 in magnitude.
number weights_error(const shape& extents, number magnitude) {
  const auto axes = static_cast<int>(extents.size()) - 2;
  return axes * 16 * 0x1p-24L * (1 << axes) * magnitude;
}

void check_formulas(kernel_trials& trials, std::mt19937& random, resample_mode mode,
                    const resample_parameters& given, const descriptor& from, const descriptor& to,
                    bool wide_indices = false) {
  const host_tensor values = reference::random_tensor(random, from.type, from.extents, 200);
  const auto [exact, error] = reference::resample(mode, given, values, to.extents);
  trials.check_each(limited(resample(mode, given), 0), from, values, to, exact,
                    mode == resample_mode::nearest ? 0 : error + weights_error(to.extents, 200),
                    wide_indices);
}

/// The largest difference between formulas and tables, on random bytes.
template <class Operation>
float difference_from_tables(const Operation& what, std::mt19937& random, const shape& from,
                             const shape& to) {
  const tensor<u8, byxf> input(test_context(), from);
  std::vector<std::uint8_t> bytes(static_cast<std::size_t>(element_count(from)));
  for (std::uint8_t& each : bytes) each = static_cast<std::uint8_t>(random());
  input.write(bytes);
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

TEST_CASE("formulas serve every kernel", "[kernels][oclgrind]") {
  using enum resample_mode;
  std::mt19937 random = seeded(10);
  kernel_trials trials;
  const resample_parameters placed{
      .pad_begin = {1, 2}, .pad_end = {2, 1}, .placement = {{1, -2}, {4, 30}}, .fill = 7};
  check_formulas(trials.next_turn(), random, linear, placed, {u8(), byxf(), {2, 9, 1, 21}},
                 {f32(), byxf(), {2, 9, 6, 37}});
  check_formulas(trials.next_turn(), random, nearest, placed, {u8(), bfyx(), {1, 2, 3, 50}},
                 {u8(), bfyx(), {1, 2, 6, 37}}, true);
  check_formulas(trials.next_turn(), random, lanczos, {}, {f32(), bfzyx(), {1, 1, 3, 4, 40}},
                 {f32(), bfzyx(), {1, 1, 4, 2, 17}});
}

TEST_CASE("formulas follow every mode's definition, for any parameters", "[long]") {
  std::mt19937 random = seeded(11);
  kernel_trials trials;
  for (int round = 0; round < 140; ++round) {
    const resample_mode mode = own_modes[static_cast<std::size_t>(round) % own_modes.size()];
    const shape from{1, 2, draw(random, 1, 12), draw(random, 4, 24)};
    shape to{1, 2, draw(random, 1, 12), draw(random, 1, 24)};
    const resample_parameters given = random_parameters(random, mode, from, to, true);
    if (round == 0) trials.next_turn();
    check_formulas(trials, random, mode, given, {f32(), bfyx(), from, {.offset = 1}},
                   {f32(), bfyx(), to, {.offset = 1}});
  }
}

TEST_CASE("formulas round a long row's positions as each framework does", "[long]") {
  using enum resample_mode;
  std::mt19937 random = seeded(12);
  const resample_parameters corners{.coordinates = coordinates::align_corners}, smooth{.antialias = true};
  for (const auto& [mode, given] :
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
    // Past 2^23 a float has no room for half a pixel. Ratios of small numbers give many ties.
    for (const auto& [from, to] : {std::pair(20'000'000, 600'000), {300'000, 1'000'000}, {37, 500'003}}) {
      INFO(name_of(mode) << " from " << from << " to " << to);
      const bool picks = detail::rule_of(mode).filter == detail::filter_kind::nearest;
      // Both sides sum the same taps, up to twice the ratio of them, with a rounding for each.
      const number sums = 2 * (4 + 2 * from / to) * 0x1p-24L * 2 * 255;
      CHECK(difference_from_tables(resample(mode, given), random, {1, 1, 1, from}, {1, 1, 1, to}) <=
            (picks ? 0 : sums + weights_error({1, 1, 1}, 255)));
    }
  }
}

TEST_CASE("formulas serve a list of regions that only the host can pick for", "[oclgrind]") {
  std::mt19937 random = seeded(13);
  const frame_format format{pixel_format::grey, 64, 48, 2};
  const std::vector<rectangle> regions{{3, 1, 26, 26, 1}, {-4, 7, 44, 53}, {0, 0, 0, 2}, {20, 20, 7, 20, 1}};
  CHECK(difference_from_tables(preprocess(resample_mode::pillow_nearest, format,
                                          {.fit = fit::letterbox, .fill = 3}, {}, regions),
                               random, {2, 1, 48, 64}, {4, 1, 22, 23}) == 0);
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
