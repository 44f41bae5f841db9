// Runs a model of a classifier on zeros. Its shares add up to 1.
#include <cmath>
#include <cstdio>
#include <exception>
#include <numeric>
#include <vector>

#include <tenslet/api/tensor.hpp>
#include <tenslet/onnx.hpp>

int main() {
  try {
    using namespace tenslet;
    const context device;
    const compiled_model net =
        onnx_model::load("model.onnx").compile(device, {.shapes = {{"image", {1, 3, 8, 10}}}});
    const tensor<f32, bfyx> input(device, {1, 3, 8, 10}), output(device, {1, 5});
    net(input, output);
    const std::vector<float> shares = output.read();
    return std::abs(std::accumulate(shares.begin(), shares.end(), 0.0) - 1) < 1e-6 ? 0 : 1;
  } catch (const std::exception& problem) {
    std::puts(problem.what());
    return 1;
  }
}
