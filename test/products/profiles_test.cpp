// The profiles of GPUs that no test machine has: how they are recognised, planned for, and what their forms
// give.
#include <tenslet/api/host_access.hpp>
#include <tenslet/plan/planner.hpp>

#include "plans/sample.hpp"
#include "reference/convolution.hpp"
#include "support/properties.hpp"

using namespace tenslet;
using namespace support;

namespace {

detail::decision decide(const plans::sample& drawn, const device_info& device) {
  const detail::problem task = drawn.what.on(drawn.inputs, drawn.outputs);
  return detail::choose(task, drawn.what.candidates(task.tags()), device);
}

/// pool_large_windows always names two arrays, which then have one element each.
bool stages(const detail::launch& step) {
  const auto is_array = [](const detail::argument& value) {
    return value.kind == detail::argument::form::local_array;
  };
  return step.local_bytes() > 32 || std::ranges::any_of(step.arguments, is_array);
}

/// The kernel that a Mali would choose must give what the reference gives, on inputs below 256.
template <class Operation>
void check_as_mali(const Operation& what, const std::vector<descriptor>& from, const descriptor& to,
                   std::string_view kernel, number error = 0) {
  static const context mali(disguised_as("mali"));
  std::mt19937 random = seeded(1);
  std::vector<any_tensor> inputs;
  inputs.reserve(from.size());
  for (const descriptor& each : from)
    inputs.push_back(
        guarded_tensor(each, reference::random_tensor(random, u8(), each.extents, 255), mali).tensor());
  const auto result_of = [&](const std::string& name) {
    const guarded_tensor output(to, mali);
    const prepared call = prepare(mali, what, from, {to}, {.kernel = name, .optimize = is_simulated()});
    CHECK(call.kernel() == (name.empty() ? kernel : name));
    call(inputs, output.tensor());
    return output.download();
  };
  check_stored(result_of(""), result_of(kernel.starts_with("pool") ? "pool_reference" : "resample_reference"),
               to.type, error);
}

const std::array<kernel_choice, 2> packed_kernels{
    {{"convolution_direct_packed", 3}, {"convolution_tiled_packed", 8}}};

/// A layer of f16 on each packed kernel, within the bound of docs/devices.md.
void check_halves(const host_tensor& values, const host_tensor& weights, bool is_exact = false) {
  const descriptor from{f16(), byxf(), values.extents};
  const guarded_tensor input(from, values), laid({f16(), bfyx(), weights.extents}, weights);
  const auto layer = convolve(laid.tensor());
  const descriptor to{f16(), byxf(), output_shape(layer, from.extents)};
  const auto [exact, magnitude] =
      reference::convolve(values, weights, to.extents, {false, {1, 1}, {1, 1}, {0, 0}, 1, 0});
  const auto terms = static_cast<number>(values.extents[1]);
  const bool has_halves = detail::target{test_context().device().info}.has(detail::extension::halves);
  const number error = terms * 0x1p-23L * magnitude + (has_halves ? magnitude / 255 + terms * 0x1p-24L : 0);
  for (const kernel_choice& choice : packed_kernels) {
    const guarded_tensor output(to);
    const prepared call = prepare_with(choice, layer, {from}, {to});
    INFO(call.explain());
    CHECK(has_half_arithmetic(call) == has_halves);
    call(input.tensor(), output.tensor());
    check_stored(output.download(), exact, to.type, is_exact ? 0 : error);
  }
}

}  // namespace

TEST_CASE("devices are recognised as their drivers name them") {
  for (const auto& [name, device] : absent_devices()) CHECK(detail::profile_of(device).name == name);

  const auto under_mesa = [](const char* name, std::int64_t vendor = 0) {
    return detail::profile_of(
        {.name = name, .platform = "rusticl", .vendor_id = vendor, .local_memory_is_global = true});
  };
  CHECK(under_mesa("AMD Radeon RX 6800 (radeonsi, navi21, LLVM 19.1.7, DRM 3.61)", 0x1002).name == "rdna");
  CHECK(under_mesa("AMD Radeon Graphics (radeonsi, raphael_mendocino, LLVM 19.1.1)", 0x1002).name == "rdna");
  CHECK(under_mesa("AMD Radeon RX 580 Series (radeonsi, polaris10, ACO)", 0x1002).name == "cdna");
  CHECK(under_mesa("Mesa Intel(R) Arc(tm) A770 Graphics (DG2)", 0x8086).name == "xe");
  CHECK(under_mesa("Mali-G610 (Panfrost)").name == "mali");
  CHECK(under_mesa("FD630").name == "adreno");
  CHECK(under_mesa("Apple M1 (G13G B1)").name == "apple");
  CHECK(under_mesa("NV167", 0x10de).name == "default");

  CHECK(detail::profile_of({.name = "Some GPU", .local_memory_is_global = true}).name == "mali");
  CHECK(
      detail::profile_of({.name = "Intel(R) Xeon(R)", .kind = device_kind::cpu, .vendor_id = 0x8086}).name ==
      "cpu");
  CHECK(detail::compute_units_of(absent_devices().at("xe")) == 32);
  CHECK(detail::compute_units_of({.platform = "rusticl", .compute_units = 32, .vendor_id = 0x8086}) == 32);
}

TEST_CASE("each profile's products fit its registers, and use its extensions") {
  const auto kernels_on = [](const device_info& device) {
    std::string names;
    for (const data_type type : {data_type::f32, data_type::f16, data_type::i8}) {
      const descriptor map{type, byxf(), {8, 64, 30, 30}};
      const auto layer =
          convolve(descriptor{type, bfyx(), {64, 64, 3, 3}}, {.auto_pad = auto_pad::same_upper});
      detail::append(names, decide({layer.request(), {map}, {map}}, device).kernel.substr(12), ' ');
    }
    const descriptor heads{f16(), bfyx(), {3, 5, 64, 64}};
    return detail::text(names, decide({matmul().request(), {heads, heads}, {heads}}, device).kernel, ' ',
                        decide({attention().request(), {heads, heads, heads}, {heads}}, device).kernel);
  };
  const std::map<std::string, std::string> expected{
      {"rdna", "winograd tiled_packed tiled matmul_tiled attention_tiled"},
      {"cdna", "winograd tiled tiled matmul_tiled attention_tiled"},
      {"xe", "tiled tiled_packed tiled_packed matmul_tiled attention_direct"},
      {"mali", "direct direct_packed direct_packed matmul_direct attention_direct"},
      {"adreno", "direct direct direct matmul_direct attention_direct"},
      {"apple", "tiled tiled tiled matmul_tiled attention_direct"},
      {"turing", "winograd tiled tiled matmul_tiled attention_tiled"},
      {"default", "tiled tiled tiled matmul_tiled attention_direct"}};
  for (const auto& [name, device] : absent_devices()) {
    INFO(name);
    CHECK(kernels_on(device) == expected.at(name));
  }
}

TEST_CASE("every profile has fast products, and nothing is staged where local memory is global") {
  const std::map<std::string, device_info> all = absent_devices();
  for (const std::string_view name :
       {"convolution", "matmul", "attention", "pool", "resample", "preprocess"}) {
    for (unsigned seed = 0; seed < 40; ++seed) {
      INFO(name << ", seed " << seed);
      std::optional<plans::sample> drawn;
      try {
        drawn = plans::sampler(seed).draw(name);
        detail::require(detail::check(drawn->what.on(drawn->inputs, drawn->outputs), drawn->what.refusal));
      } catch (const invalid_request&) {  // The sampler has broken a rule.
        continue;
      }
      const detail::decision made = decide(*drawn, all.at("mali"));
      // A turned frame changes direction in local memory.
      CHECK((made.kernel == "resample_gather" || std::ranges::none_of(made.steps.launches, stages)));
      if (name != "convolution" && name != "matmul" && name != "attention") continue;
      const bool is_slow = decide(*drawn, plans::devices()[0]).kernel.ends_with("_reference");
      for (const auto& [profile, device] : all) {
        INFO(profile);
        CHECK(decide(*drawn, device).kernel.ends_with("_reference") == is_slow);
      }
    }
  }
}

// A filter's weights add up to 1, so each of its two sums of n taps is off by at most n * 2^-23 * 256.
TEST_CASE("filters give the same without local memory", "[kernels][oclgrind][long]") {
  const descriptor planes{f32(), bfyx(), {1, 2, 9, 11}}, photo{u8(), byxf(), {1, 3, 14, 18}};
  check_as_mali(pool<maximum>({.window = {5, 5}, .stride = {1, 1}}), {planes}, {f32(), bfyx(), {1, 2, 5, 7}},
                "pool_small_windows");
  check_as_mali(pool<maximum>({.global = true}), {{f32(), bfyx(), {2, 3, 33, 35}}},
                {f32(), bfyx(), {2, 3, 1, 1}}, "pool_large_windows");
  check_as_mali(resample<linear>(), {photo}, {f16(), byxf(), {1, 3, 9, 7}}, "resample_interpolate",
                4 * 0x1p-15L);
  check_as_mali(resample<linear>({.antialias = true}), {planes}, {f32(), bfyx(), {1, 2, 3, 4}},
                "resample_interpolate", 14 * 0x1p-15L);
  const frame_format format{pixel_format::nv12, 16, 12};
  check_as_mali(preprocess<linear>(format, {}, {}, std::vector<rectangle>{{1, 2, 9, 7}, {4, 0, 12, 12}}),
                packed_planes(format), {f32(), bfyx(), {2, 3, 5, 6}}, "resample_interpolate", 8 * 0x1p-15L);
}

// For a run that is meant to test the extensions, and would otherwise pass on their twins.
TEST_CASE("the device has f16 arithmetic, dot products and shuffles", "[.][extensions]") {
  using enum detail::extension;
  for (const detail::extension wanted : {halves, dots, shuffles})
    CHECK(detail::target{test_context().device().info}.has(wanted));
}

TEST_CASE("products in f16 keep their bound, and overflow only where f32 does",
          "[kernels][oclgrind][long][extensions]") {
  std::mt19937 random = seeded(2);
  const shape pixels{1, 128, 2, 3}, layer{12, 128, 1, 1};
  for (const number size : {2.0L, 0x1p-9L}) {
    check_halves(reference::random_tensor(random, f16(), pixels, size),
                 reference::random_tensor(random, f16(), layer, size));
  }

  // Each product is far beyond f16, but neighbours cancel.
  host_tensor values(pixels), weights(layer);
  std::ranges::fill(values.values, 512);
  for (std::size_t each = 0; each < weights.values.size(); ++each)
    weights.values[each] = each % 2 == 0 ? 512 : -512;
  check_halves(values, weights, true);
}

TEST_CASE("dot products of bytes are exact, with either sign and a zero point",
          "[kernels][oclgrind][long][extensions]") {
  std::mt19937 random = seeded(3);
  const host_tensor weights = reference::random_tensor(random, i8(), {12, 72, 2, 2}, 128);
  const guarded_tensor laid({i8(), bfyx(), weights.extents}, weights);
  for (const auto& [type, zero_point] : {std::pair{data_type::i8, 0}, {data_type::u8, 131}}) {
    const descriptor from{type, b_fs_yx_fsv16(), {1, 72, 3, 4}};
    const host_tensor values = reference::random_tensor(random, type, from.extents, 255);
    const auto layer = convolve(laid.tensor(), {.pad_begin = {1, 1}, .input_zero_point = zero_point});
    const descriptor to{i32(), byxf(), output_shape(layer, from.extents)};
    const auto [exact, magnitude] = reference::convolve(
        values, weights, to.extents, {false, {1, 1}, {1, 1}, {1, 1}, 1, static_cast<number>(zero_point)});
    for (const kernel_choice& choice : packed_kernels) {
      const guarded_tensor input(from, values), output(to);
      prepare_with(choice, layer, {from}, {to})(input.tensor(), output.tensor());
      check_stored(output.download(), exact, to.type, 0);
    }
  }
}
