#include <set>

#include <tenslet/api/arrange.hpp>
#include <tenslet/api/convolution.hpp>
#include <tenslet/api/host_access.hpp>
#include <tenslet/ops/convolution/features.hpp>

#include "reference/convolution.hpp"
#include "support/properties.hpp"

using namespace tenslet;
using namespace support;

namespace {

/// What decides a kernel's program. Shapes are drawn within it, so that many of them cost one build.
struct family {
  const char* name;
  bool inverse;
  data_type input, weights, output;
  layout from, to;
  std::int64_t groups, group_inputs, group_outputs;
  bool halo = false;
  int zero_point = 0;
  bool residual = false;
  /// The input's pixels start on whole words, as a graph arranges.
  std::int64_t pixel_pitch = 0;
};

constexpr layout bzyxf = detail::bzyxf_layout;

/// A CPU takes seconds to build a kernel that was made for GPUs, so each family forces only a few, in their
/// smallest tiles: variant 8, or 16 with the sum split.
const std::vector<std::pair<family, std::vector<kernel_choice>>> families{
    {{"f32 with a halo", false, f32{}, f32{}, f32{}, byxf{}, byxf{}, 1, 16, 40, true, 0, true},
     {{"convolution_tiled_unchecked", 16}, {"convolution_panel_unchecked"}, {"convolution_reference"}}},
    {{"f16 with dirty block tails", false, f16{}, f16{}, f16{}, b_fs_yx_fsv16{}, b_fs_yx_fsv32{}, 1, 9, 35,
      true},
     {{"convolution_tiled_matrix_unchecked", 8},
      {"convolution_squads", 1},
      {"convolution_tiled_packed", 8},
      {"convolution_panel"}}},
    {{"planar groups", false, f32{}, f16{}, bf16{}, bfyx{}, yxfb{}, 3, 5, 7, false, 0, true},
     {{"convolution_tiled", 8, true}, {"convolution_direct", 0, true}, {"convolution_panel", 0, true}}},
    {{"f32 deconvolution", true, f32{}, f32{}, f32{}, bs_fs_yx_bsv16_fsv16{}, byxf{}, 2, 8, 12, true},
     {{"convolution_tiled_unchecked", 8},
      {"convolution_direct", 2},
      {"convolution_panel_unchecked"},
      {"convolution_reference"}}},
    {{"u8 with a zero point", false, u8{}, i8{}, i32{}, b_fs_yx_fsv32{}, bfyx{}, 1, 21, 10, true, 131},
     {{"convolution_tiled_matrix", 8},
      {"convolution_squads", 2, true},
      {"convolution_direct_packed"},
      {"convolution_panel"},
      {"convolution_reference"}}},
    {{"an f16 image", false, f16{}, f16{}, f16{}, bfyx{}, byxf{}, 1, 3, 24},
     {{"convolution_stem_matrix"}, {"convolution_stem"}}},
    {{"an i8 image", false, i8{}, i8{}, u8{}, bfyx{}, byxf{}, 1, 3, 24, false, -128, true},
     {{"convolution_stem_matrix"}}},
    {{"depthwise", false, f16{}, f16{}, f32{}, byxf{}, b_fs_yx_fsv4{}, 21, 1, 1, true, 0, false, 24},
     {{"convolution_depthwise_unchecked", 4}, {"convolution_depthwise"}}},
    {{"groups of two", false, i8{}, i8{}, i32{}, byxf{}, byxf{}, 5, 2, 2, false, -3},
     {{"convolution_depthwise", 6}}},
    {{"bf16 in three axes", true, bf16{}, bf16{}, f32{}, b_fs_zyx_fsv16{}, bfzyx{}, 1, 8, 2},
     {{"convolution_panel"}}},
    {{"a fused plane", false, f32{}, f32{}, f32{}, bf8_xy16{}, bf8_xy16{}, 1, 9, 5},
     {{"convolution_reference"}}},
};

/// Only the hidden, thorough test has time for these.
const std::vector<family> further_families{
    {"f16 with a residual", false, f16{}, f16{}, f16{}, byxf{}, byxf{}, 1, 72, 136, true, 0, true},
    {"i8 deconvolution", true, i8{}, i8{}, i8{}, byxf{}, fs_bs_yx_bsv4_fsv32{}, 1, 48, 24, true, -7, true},
    {"i8 with a halo", false, i8{}, i8{}, i16{}, fs_b_yx_fsv32{}, byxf_af32{}, 2, 32, 16, true},
    {"planar i8", false, i8{}, i8{}, f32{}, bfyx{}, bfyx{}, 1, 3, 9, false, 5},
    {"a u8 image", false, u8{}, f32{}, f16{}, byxf{}, b_fs_yx_fsv16{}, 1, 3, 64, false, 128},
    {"a grey image", false, f32{}, f32{}, f32{}, bfyx{}, bfyx{}, 1, 1, 6},
    {"f32 with ragged pixels", false, f32{}, f32{}, f32{}, byxf{}, byxf{}, 1, 13, 33, false, 0, false, 16},
    {"f32 in three axes", false, f32{}, f32{}, f16{}, bzyxf, bs_fs_zyx_bsv16_fsv16{}, 1, 8, 20, true},
    {"depthwise with a multiplier", false, u8{}, i8{}, u8{}, fyxb{}, bfyx{}, 5, 1, 3, false, 9, true},
    {"depthwise in three axes", false, f32{}, f32{}, f32{}, b_fs_zyx_fsv32{}, bzyxf, 16, 1, 1, true},
    {"small groups", false, f16{}, f16{}, f16{}, byxf{}, byxf{}, 6, 4, 8, true, 0, true},
    {"f16 deconvolution in groups", true, f16{}, f16{}, f32{}, byxf{}, byxf{}, 2, 24, 40},
    {"wide bf16 in three axes", false, bf16{}, bf16{}, bf16{}, bzyxf, bzyxf, 1, 72, 264},
    {"u8 to u8 with a residual", false, u8{}, i8{}, u8{}, byxf{}, byxf{}, 1, 80, 208, false, 7, true},
    {"depthwise deconvolution", true, f16{}, f16{}, f16{}, bfyx{}, bfyx{}, 6, 1, 1},
};

struct drawn_window {
  convolution_parameters parameters;
  shape window;
};

drawn_window draw_window(std::mt19937& random, const family& kind) {
  drawn_window drawn{{.groups = kind.groups, .input_zero_point = kind.zero_point}, {}};
  convolution_parameters& given = drawn.parameters;
  for (std::size_t axis = 2; axis < kind.from.rank(); ++axis) {
    drawn.window.push_back(draw(random, axis + 1 == kind.from.rank() ? 2 : 1, kind.from.rank() == 4 ? 4 : 3));
    given.stride.push_back(draw(random, 1, kind.inverse ? 3 : 2));
    given.dilation.push_back(draw(random, 0, 2) == 0 ? 2 : 1);
  }
  return drawn;
}

void draw_pads(std::mt19937& random, convolution_parameters& given, bool inverse) {
  given.pad_begin = given.pad_end = given.output_padding = given.output_size = {};
  const bool explicit_size = draw(random, 0, 2) == 0;
  for (std::size_t axis = 0; axis < given.stride.size(); ++axis) {
    given.pad_begin.push_back(draw(random, -1, 3));
    given.pad_end.push_back(draw(random, 0, 3));
    if (inverse) given.output_padding.push_back(draw(random, 0, 2));
    if (explicit_size) given.output_size.push_back(draw(random, 1, 9));
  }
}

/// Without `choices`, every kernel that takes the problem runs, in a variant that is drawn too.
void check_problem(std::mt19937& random, const family& kind, drawn_window drawn, std::int64_t longest,
                   const std::vector<kernel_choice>& choices) {
  convolution_parameters& given = drawn.parameters;
  draw_pads(random, given, kind.inverse);
  const std::size_t rank = kind.from.rank();
  const std::int64_t features = kind.groups * kind.group_outputs;
  shape extents{draw(random, 1, rank == 4 ? longest / 5 : 1), kind.groups * kind.group_inputs};
  shape weight_extents =
      kind.inverse ? shape{extents[1], kind.group_outputs} : shape{features, kind.group_inputs};
  shape per_feature{1, features};
  for (const std::int64_t window : drawn.window) {
    extents.push_back(draw(random, 8, rank == 4 && !kind.inverse ? longest : 9));
    weight_extents.push_back(window);
    per_feature.push_back(1);
  }

  const bool integers = reference::is_integer(kind.weights);
  const data_type bias_type = integers ? data_type::i32 : data_type::f32;
  const host_tensor values =
      reference::random_tensor(random, kind.input, extents, reference::is_integer(kind.input) ? 255 : 2);
  const host_tensor weights =
      reference::random_tensor(random, kind.weights, weight_extents, integers ? 128 : 1);
  const host_tensor bias =
      reference::random_tensor(random, bias_type, per_feature, integers && !kind.residual ? 1 << 26 : 5);
  const guarded_tensor weights_tensor({kind.weights, planar_layout(rank), weight_extents}, weights);
  const guarded_tensor bias_tensor({bias_type, planar_layout(rank), per_feature}, bias);
  given.bias = bias_tensor.tensor();
  const auto operation_with = [&](const epilogue& fused) {
    return kind.inverse ? deconvolve(weights_tensor.tensor(), given, fused)
                        : convolve(weights_tensor.tensor(), given, fused);
  };

  descriptor from{kind.input, kind.from, extents, {.offset = 64}};
  if (kind.pixel_pitch != 0) from.spacing.pitches = {0, 0, 0, kind.pixel_pitch};
  if (kind.halo) {
    const halo need = needed_halo(operation_with({}), extents);
    from.spacing.pad_begin = need.begin;
    from.spacing.pad_end = need.end;
    from.spacing.zero_padding = true;
  }
  descriptor to{kind.output, kind.to, output_shape(operation_with({}), extents), {.offset = 32}};
  to.spacing.pad_begin = shape::filled(rank, 0);
  to.spacing.pad_begin[rank - 1] = draw(random, 0, 2);

  auto [exact, magnitude] = reference::convolve(values, weights, to.extents,
                                                {kind.inverse, given.stride, given.dilation, given.pad_begin,
                                                 kind.groups, static_cast<number>(kind.zero_point)});
  const host_tensor residual = reference::random_tensor(random, kind.output, to.extents, 3);
  const guarded_tensor residual_tensor({kind.output, kind.to, to.extents}, residual);
  const float factor = integers ? 0x1p-10F : 0.5F;
  reference::for_each_index(to.extents, [&, &sums = exact](const shape& index) {
    sums[index] += bias[index];
    if (kind.residual) sums[index] = std::max<number>(sums[index] * factor + residual[index], 0);
  });

  // A sum of n terms is off by at most n units in the last place of its magnitude; the epilogue adds two.
  const std::int64_t terms = integers ? 0 : element_count(weight_extents) / features;
  const auto roundings = static_cast<number>(terms + (kind.residual ? 3 : 0));
  const number largest = (magnitude + 5) * (kind.residual ? factor : 1) + 3;
  const error_bound error(roundings * 0x1p-23L * largest, largest);
  const epilogue fused = kind.residual ? scale(std::vector(static_cast<std::size_t>(features), factor)) |
                                             add(residual_tensor.tensor()) | relu()
                                       : epilogue();
  if (choices.empty())
    kernel_trials(static_cast<int>(draw(random, 0, 999)))
        .check_each(operation_with(fused), from, values, to, exact, error);
  for (const kernel_choice& choice : choices) {
    // Of Oclgrind's two devices, only the larger has room for squads.
    if (choice.kernel == "convolution_squads" && is_simulated() &&
        test_context().device().info.maximum_group_size < 512)
      continue;
    const guarded_tensor input(from, values), output(to);
    const prepared call = prepare_with(choice, operation_with(fused), {from}, {to});
    INFO(call.explain());
    call(input.tensor(), output.tensor());
    check_stored(output.download(), exact, to.type, error.of(call));
  }
}

}  // namespace

TEST_CASE("every convolution kernel agrees with the definition", "[kernels][oclgrind][long]") {
  std::mt19937 random = seeded(1);
  std::set<std::string, std::less<>> forced{"convolution_winograd"};  // That has a test of its own.
  for (const auto& [kind, choices] : families) {
    INFO(kind.name);
    check_problem(random, kind, draw_window(random, kind), 10, choices);
    for (const kernel_choice& choice : choices) forced.insert(choice.kernel);
  }
  for (const detail::candidate& kernel : detail::candidates_for<detail::convolution_operator>({})) {
    INFO(kernel.name);
    CHECK(forced.contains(kernel.name));
  }
}

TEST_CASE("the planner's own choice of convolution takes many windows") {
  std::mt19937 random = seeded(50);
  for (const family& kind : {families[0].first, families[3].first, families[4].first}) {
    INFO(kind.name);
    for (int round = 0; round < 12; ++round) check_problem(random, kind, draw_window(random, kind), 19, {{}});
  }
}

// Each group then takes many shares, so that the ring and the shifts come round several times. Small integers
// make every sum exact, and the reference kernel is quick enough for such sizes.
TEST_CASE("every tile of squads takes long runs of shares", "[.][thorough]") {
  std::mt19937 random = seeded(60);
  const std::int64_t side = test_context().device().info.kind == device_kind::cpu ? 13 : 120;
  for (const auto& [type, window, inputs] : {std::tuple{data_type::f16, 1, 40},
                                             {data_type::f16, 1, 200},
                                             {data_type::f16, 3, 72},
                                             {data_type::i8, 3, 48}}) {
    const bool has_bytes = type == data_type::i8;
    const auto whole_numbers = [&, type = type](const layout& order, const shape& extents) {
      return guarded_tensor({type, order, extents}, reference::random_tensor(random, i8(), extents, 4))
          .tensor();
    };
    const any_tensor input = whole_numbers(byxf(), {3, inputs, side, side + 1});
    const auto layer = convolve(whole_numbers(bfyx(), {264, inputs, window, window}),
                                {.auto_pad = auto_pad::same_upper, .input_zero_point = has_bytes ? -3 : 0});
    const descriptor to{i32(), byxf(), output_shape(layer, input.extents())};
    const auto result_of = [&](const kernel_choice& choice) {
      const any_tensor output(test_context(), to);
      prepare_with(choice, layer, {input.descriptor()}, {to})(input, output);
      return read_bytes(output);
    };
    const auto wanted = result_of({"convolution_reference"});
    for (int variant = 0; variant < detail::convolution_squads::variants; ++variant) {
      // Such short sums are not split.
      if (variant > detail::convolution_squads::variants / 2 && window == 1) break;
      INFO(name_of(type) << ", window " << window << ", variant " << variant);
      CHECK((result_of({"convolution_squads", variant}) == wanted));
    }
  }
}

// Hidden, since with TENSLET_TEST_ALL_VARIANTS it builds about a thousand programs. It is meant for a GPU,
// where TENSLET_TEST_FAMILY, from 0 to 25, lets the families run side by side.
TEST_CASE("every convolution kernel takes every family", "[.][thorough]") {
  std::vector<family> all = further_families;
  for (const auto& each : families) all.push_back(each.first);
  const char* only = std::getenv("TENSLET_TEST_FAMILY");
  for (unsigned number = 0; number < all.size(); ++number) {
    if (only != nullptr && std::stoul(only) != number) continue;
    INFO(all[number].name);
    std::mt19937 random = seeded(100 + number);
    const drawn_window drawn = draw_window(random, all[number]);
    for (int round = 0; round < 2; ++round) check_problem(random, all[number], drawn, 19, {});
  }
}
