// Dispatch, shapes and refusals. No device is needed.
#include <set>

#include <tenslet/api/copy.hpp>

#include "support/catch.hpp"

using namespace tenslet;
using Catch::Matchers::ContainsSubstring;

namespace {

template <class In, class Out>
using reorder_dispatch =
    detail::dispatch<detail::copy_operator, static_cast<int>(detail::copy_mode::reorder), In, Out>;

using narrowing = reorder_dispatch<tensor<f32, bfyx>, tensor<f16, b_fs_yx_fsv16>>;
static_assert(narrowing::declined.empty());
static_assert(narrowing::candidates.front().name == "copy_runs");
static_assert(narrowing::candidates.back().name == "copy_reference");
static_assert(narrowing::candidates[0].formats.view().starts_with(" -DINPUT_TYPE=f32 -DINPUT_RANK=4"));
static_assert(narrowing::candidates[0].formats.view().find("-DOUTPUT_INNER_BLOCK=16") !=
              std::string_view::npos);
// A block is one 16-byte store high, and one 16-byte load wide.
static_assert(narrowing::candidates[1].name == "copy_blocks");
static_assert(narrowing::candidates[1].tiling == detail::tiling{8, 4});

// A run is as long as one store and both blocks allow.
static_assert(reorder_dispatch<tensor<u8, bfyx>, tensor<u8, bfyx>>::candidates[0].tiling.vector_width == 16);
static_assert(reorder_dispatch<tensor<u8, bfyx>, tensor<i64, bfyx>>::candidates[0].tiling.vector_width == 2);
static_assert(
    reorder_dispatch<tensor<u8, b_fs_yx_fsv4>, tensor<u8, byxf>>::candidates[0].tiling.vector_width == 4);

using without_strides = reorder_dispatch<tensor<f32, bfyx>, tensor<f32, bf8_xy16>>;
static_assert(without_strides::candidates.size() == 1);
static_assert(without_strides::declined[0].refusal == "needs y and x to have strides");

static_assert(detail::wraps_only_integers<0, tensor<i32, bfyx>, tensor<f32, bfyx>>);
static_assert(!detail::wraps_only_integers<0, tensor<f32, bfyx>, tensor<i32, bfyx>>);

template <class Operation>
std::string_view kernel_on(device_kind kind, const Operation& what, const descriptor& from,
                           const descriptor& to) {
  const detail::request asked = what.request();
  const detail::problem task = asked.on({from}, {to});
  return choose(task, asked.candidates(task.tags()), {.kind = kind}).kernel;
}

}  // namespace

TEST_CASE("run-time descriptors get the same candidates as tags") {
  const std::vector<detail::candidate> found = detail::candidates_for<detail::copy_operator>(narrowing::tags);
  CHECK(std::equal(found.begin(), found.end(), narrowing::candidates.begin(), narrowing::candidates.end(),
                   [](const auto& one, const auto& other) {
                     return one.name == other.name && one.tiling == other.tiling;
                   }));
}

TEST_CASE("the kernel follows from the problem and the kind of device") {
  using enum device_kind;
  const descriptor planes{f32(), bfyx(), {8, 64, 56, 56}}, pixels{f16(), byxf(), planes.extents};
  const descriptor odd{f32(), bfyx(), {1, 1, 1001, 1001}};
  CHECK(kernel_on(gpu, reorder(), planes, planes) == "copy_runs");
  CHECK(kernel_on(gpu, reorder(), planes, pixels) == "copy_blocks");
  CHECK(kernel_on(gpu, permute({1, 0}), odd, odd) == "copy_tiles");
  const descriptor large{f32(), bfyx(), {1, 1, 2001, 2001}};
  CHECK(kernel_on(gpu, permute({1, 0}), large, large) == "copy_stretches");
  CHECK(kernel_on(cpu, reorder(), planes, planes) == "copy_lines");
  CHECK(kernel_on(cpu, reorder(), planes, pixels) == "copy_squares");
}

TEST_CASE("transpositions of bytes keep to a few programs, whatever their alignment") {
  std::set<std::string> programs;
  for (std::int64_t features = 8; features <= 40; ++features) {
    for (std::int64_t width = 1012; width <= 1024; width += 3) {
      const shape extents{1, features, 257, width};
      const detail::problem task =
          reorder().request().on({{u8(), byxf(), extents}}, {{u8(), bfyx(), extents}});
      programs.insert(
          choose(task, reorder().request().candidates(task.tags()), {}).steps.launches.front().options);
    }
  }
  CHECK(programs.size() == 2);  // Whole blocks, and stretches.
}

TEST_CASE("a large copy reads ahead only if it takes its input in order, and never past its end") {
  const auto stream_of = [](const shape& order, const shape& extents) {
    const auto what = permute(order);
    const detail::problem task =
        what.request().on({{f16(), bfyx(), extents}}, {{f32(), bfyx(), output_shape(what, extents)}});
    const detail::decision made =
        choose(task, what.request().candidates(task.tags()), {.compute_units = 100});
    REQUIRE(made.steps.launches.front().arguments.back().path == "given.stream");
    return made.steps.launches.front().arguments.back().words;
  };
  const shape large{64, 30, 100, 104};
  const std::vector stream = stream_of({0, 1, 2, 3}, large);
  const std::int64_t groups = stream[0], start = 2 * stream[1], end = start + groups * stream[2] / 256;
  CHECK(start > 0);
  CHECK(end <= 2 * element_count(large));
  CHECK(end > 2 * element_count(large) - 65536);
  CHECK(stream_of({1, 0, 2, 3}, large)[0] == 0);
  CHECK(stream_of({0, 1, 2, 3}, {1, 30, 100, 104})[0] == 0);
}

TEST_CASE("permute numbers the axes as NumPy does, and a short order takes the last ones") {
  CHECK(output_shape(permute({0, 2, 3, 1}), {2, 3, 4, 5}) == shape{2, 4, 5, 3});
  CHECK(output_shape(permute({1, 0}), {2, 3, 4, 5}) == shape{2, 3, 5, 4});
  CHECK(output_shape(permute({5, 4, 3, 2, 1, 0}), {2, 3, 4, 5, 6, 7}) == shape{7, 6, 5, 4, 3, 2});
  CHECK_THROWS_WITH(output_shape(permute({0, 1, 1, 3}), {2, 3, 4, 5}),
                    ContainsSubstring("not a permutation of 0 to 3"));
  CHECK_THROWS_WITH(output_shape(permute({-1, 0}), {2, 3, 4, 5}), ContainsSubstring("not a permutation"));
  CHECK_THROWS_WITH(output_shape(permute({0, 1, 2, 3, 4}), {2, 3, 4, 5}), ContainsSubstring("more entries"));
}

TEST_CASE("validate names the rule that a conversion breaks") {
  const descriptor bytes{u8(), bfyx(), {1, 2, 3, 4}}, shorts{i16(), byxf(), bytes.extents},
      floats{f32(), bfyx(), bytes.extents};
  const auto reason = [&](const convert_parameters& given) {
    return validate(convert<saturate>(given), bytes, shorts).reason();
  };
  CHECK(reason({.shift_left = 15}).empty());
  CHECK_THAT(reason({.shift_left = 16}),
             ContainsSubstring("the shift 16 is out of range: the wider type allows 0 to 15"));
  CHECK_THAT(reason({.shift_right = -1}), ContainsSubstring("out of range"));
  CHECK_THAT(reason({.shift_left = 1, .shift_right = 2}), ContainsSubstring("give only one"));
  CHECK_THAT(validate(convert<wrap>(), bytes, {i16(), bfyx(), {1, 2, 4, 3}}).reason(),
             ContainsSubstring("gives the shape {1, 2, 3, 4}, but the output's is {1, 2, 4, 3}"));
  CHECK_THAT(validate(convert(overflow::wrap), floats, bytes).reason(), ContainsSubstring("use saturate"));
  CHECK_THAT(validate(convert<wrap>({}, relu()), bytes, shorts).reason(), ContainsSubstring("use saturate"));
  CHECK_THAT(validate(reorder({.mean = {{1, 2, 3}}}), bytes, floats).reason(),
             ContainsSubstring("does not match the output's 2 features"));
}
