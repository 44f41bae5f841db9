// Inputs that the program makes itself: from a photo, or at random.
#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include <tenslet/onnx.hpp>

namespace examples {

/// ImageNet's by default. The mean and the deviation are on the scale of 0 to 1.
struct photo_options {
  std::vector<float> mean{0.485F, 0.456F, 0.406F};
  std::vector<float> deviation{0.229F, 0.224F, 0.225F};
  /// The share of the shorter side that is kept.
  double crop = 0.875;
};

/// As torchvision and timm prepare a photo for a classifier: Pillow's bicubic resize, and then the centre. A
/// size that the model leaves open is 224.
tenslet::onnx_tensor photo_input(const tenslet::context& device, const tenslet::onnx_model& model,
                                 const std::filesystem::path& path, const photo_options& options);

/// Floats between -2 and 2, and integers of 0 or 1. They are the same every time.
std::vector<tenslet::onnx_tensor> random_inputs(const tenslet::context& device,
                                                const tenslet::onnx_model& model, std::int64_t batch);

}  // namespace examples
