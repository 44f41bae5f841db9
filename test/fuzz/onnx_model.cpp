// Loads any bytes as a model, and translates it into a graph. Either works, or throws one of tenslet's
// errors.
#include <array>
#include <cstddef>
#include <cstdint>
#include <random>
#include <span>

#include <tenslet/onnx.hpp>
#include <tenslet/onnx/array.hpp>

namespace {

using namespace tenslet;

/// Mostly small numbers, which make sense as sizes and axes.
onnx_tensor drawn(const model_port& port, const onnx_shape& extents, std::minstd_rand& random) {
  constexpr std::array<double, 16> choices{0, 0, 1, 1, 1, 2, 2, 3, 4, 5, -1, -1, -2, 0.5, 0x1p63, -0x1p63};
  std::vector<double> numbers(static_cast<std::size_t>(onnx_import::count_of(extents)));
  for (double& each : numbers) each = choices[random() % choices.size()];
  const data_type type = port.type.value_or(f32{});
  const auto values = onnx_import::array::of_reals(onnx_import::element_of(type), extents, numbers);
  const std::span bytes = std::as_bytes(std::span(values.bytes()));
  return {port.name, type, extents, {bytes.begin(), bytes.end()}};
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const context device;
  std::seed_seq seeds(data, data + size);
  std::minstd_rand random(seeds);
  try {
    const onnx_model model = onnx_model::load(std::as_bytes(std::span(data, size)));
    model_options options{.precision = random() % 2 == 0 ? precision::declared : precision::f16};
    for (const model_port& port : model.inputs()) {
      onnx_shape extents = port.extents.value_or(onnx_shape{2});
      std::ranges::replace(extents, -1, 2);
      options.shapes[port.name] = extents;
      if (port.must_be_fixed && onnx_import::count_of(extents) < 4096)
        options.fixed.push_back(drawn(port, extents, random));
    }
    // Building kernels would take a thousand times as long as all the rest.
    model.check(device, options);
  } catch (const error&) {  // NOLINT(bugprone-empty-catch)
  }
  return 0;
}
