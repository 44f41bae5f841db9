#include "inputs.hpp"

#include <algorithm>
#include <cmath>
#include <random>
#include <variant>

#include <tenslet/tenslet.hpp>

#include "common/image_file.hpp"

namespace examples {
namespace {

using namespace tenslet;
using detail::fail;

/// The input's elements, after `steps`, as the model's input takes them.
onnx_tensor converted(const any_tensor& source, const epilogue& steps, const model_port& port,
                      const onnx_shape& extents) {
  const any_tensor result(source.context(), {port.type.value_or(f32{}), bfyx{}, source.extents()});
  run(reorder({}, steps), source, result);
  return {port.name, result.descriptor().type, extents, read_bytes(result)};
}

void check_scale(const photo_options& options) {
  const auto is_mean = [](float value) { return value >= 0 && value <= 1; };
  const auto is_deviation = [](float value) { return value > 0 && value <= 1; };
  if (std::ranges::all_of(options.mean, is_mean) && std::ranges::all_of(options.deviation, is_deviation))
    return;
  fail(
      "--mean and --std are numbers on the scale of 0 to 1, and --std is above 0; divide those for the scale "
      "of 0 to 255 by 255");
}

/// The size at which the photo covers `wanted` with the crop's margin. torchvision truncates the longer side.
std::int64_t resized_side(std::int64_t side, std::int64_t other, std::int64_t wanted,
                          std::int64_t other_wanted, double crop) {
  const auto with_margin = [&](std::int64_t size) {
    return static_cast<std::int64_t>(static_cast<double>(size) / crop);
  };
  return std::max(with_margin(wanted), with_margin(other_wanted) * side / other);
}

}  // namespace

onnx_tensor photo_input(const context& device, const onnx_model& model, const std::filesystem::path& path,
                        const photo_options& options) {
  check_scale(options);
  const model_port port = model.inputs().size() == 1 ? model.inputs()[0] : model_port{};
  onnx_shape extents = port.extents.value_or(onnx_shape{});
  const onnx_shape usual{1, 3, 224, 224};
  for (std::size_t axis = 0; axis < std::min(extents.size(), usual.size()); ++axis) {
    if (extents[axis] < 0) extents[axis] = usual[axis];
  }
  const auto is_sensible = [](std::int64_t side) { return side > 0 && side <= 1 << 15; };
  if (extents.size() != 4 || extents[0] != 1 || extents[1] != 3 || !is_sensible(extents[2]) ||
      !is_sensible(extents[3]) || !detail::is_float(port.type.value_or(u8{})))
    fail("a photo needs a model whose one input is floats of (1, 3, H, W)");

  const image photo = read_image(path);
  const bool deep = photo.samples.index() == 1;
  const data_type type = deep ? data_type::u16 : data_type::u8;
  const any_tensor pixels(device, {type, byxf{}, {1, 3, photo.height, photo.width}});
  std::visit([&](const auto& samples) { write_bytes(pixels, std::as_bytes(std::span(samples))); },
             photo.samples);

  const std::int64_t height = resized_side(photo.height, photo.width, extents[2], extents[3], options.crop),
                     width = resized_side(photo.width, photo.height, extents[3], extents[2], options.crop);
  const any_tensor resized(device, {type, byxf{}, {1, 3, height, width}});
  run(resample(resample_mode::pillow_bicubic), pixels, resized);

  const auto margin = [](std::int64_t spare) { return std::llrint(static_cast<double>(spare) / 2); };
  const any_tensor centre =
      resized.view({0, 0, margin(height - extents[2]), margin(width - extents[3])}, shape(extents));
  return converted(centre, divide(deep ? 65535 : 255) | subtract(options.mean) | divide(options.deviation),
                   port, extents);
}

std::vector<onnx_tensor> random_inputs(const context& device, const onnx_model& model, std::int64_t batch) {
  std::mt19937 random;  // NOLINT(bugprone-random-generator-seed): timings should repeat.
  std::uniform_real_distribution<float> spread(-2, 2);
  std::vector<onnx_tensor> inputs;
  for (const model_port& port : model.inputs()) {
    onnx_shape extents = port.extents.value_or(onnx_shape{-1, -1});
    if (!extents.empty() && extents[0] < 0) extents[0] = batch;
    if (std::ranges::count(extents, -1) > 0)
      fail("the input '", port.name, "' has a symbolic size besides its batch; use --input");
    std::int64_t count = 1;
    for (const std::int64_t extent : extents) count = detail::capped_product(count, extent);
    const tensor<f32, bfyx> drawn(device, {1, 1, 1, count});
    std::vector<float> values(static_cast<std::size_t>(count));
    for (float& value : values) value = spread(random);
    write_bytes(drawn, std::as_bytes(std::span(values)));
    inputs.push_back(converted(
        drawn, detail::is_float(port.type.value_or(f32{})) ? epilogue() : sign() | relu(), port, extents));
  }
  return inputs;
}

}  // namespace examples
