#include <cstdio>
#include <tenslet/api/resample.hpp>  // <tenslet/tenslet.hpp> has every operator.
#include <vector>

int main() {
  using namespace tenslet;
  context device;  // A GPU before a CPU; or context::borrow(your_queue).

  tensor<u8, byxf> photo(device, {1, 3, 1080, 1920});
  tensor<f16, bfyx> input(device, {1, 3, 224, 224});
  photo.write(std::vector<std::uint8_t>(3 * 1080 * 1920, 51));

  // Resize as Pillow does, normalise, and change type and layout: one kernel.
  resample<like::pillow_bilinear>(photo, input, scale(1 / 255.F) | add(-0.5F));

  std::printf("%.2f\n", static_cast<float>(input.read()[0]));  // -0.30
}
