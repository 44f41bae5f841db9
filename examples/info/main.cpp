// tenslet-info: lists the OpenCL devices, and checks each operator on the one that tenslet would choose.
#include <chrono>
#include <cstdio>
#include <cstring>

#include "checks.hpp"

namespace info {
namespace {

void list(const device_survey& found) {
  const std::vector<device>& all = found.usable;
  for (const device& each : all) {
    const device_info& facts = each.info;
    std::printf("device %td: %s\n  %s of %s, driver %s\n", &each - all.data(), facts.name.c_str(),
                facts.kind == device_kind::gpu ? "GPU" : "CPU", facts.platform.c_str(), facts.driver.c_str());
    std::printf("  %d compute units, groups of %d items, %d KiB of local memory, buffers of %d MiB%s\n",
                static_cast<int>(facts.compute_units), static_cast<int>(facts.maximum_group_size),
                static_cast<int>(facts.local_memory_bytes >> 10),
                static_cast<int>(facts.maximum_buffer_bytes >> 20),
                facts.unified_memory ? ", shared with the host" : "");
  }
  for (const std::string& line : found.passed_over) std::printf("passed over: %s\n", line.c_str());
}

/// Calls `visit` with each element's feature, row and column, and the place of its bytes among `bytes`.
template <class Visit>
void for_each_element(const descriptor& tensor, std::vector<std::byte>& bytes, Visit visit) {
  for (int f = 0; f < tensor.extents[1]; ++f) {
    for (int y = 0; y < tensor.extents[2]; ++y) {
      for (int x = 0; x < tensor.extents[3]; ++x)
        visit(f, y, x,
              &bytes[static_cast<std::size_t>(offset_of(tensor, {0, f, y, x}) * size_of(tensor.type))]);
    }
  }
}

/// Calls `use` with a value of the C++ type that holds the tensor's elements.
template <class Use>
void with_value_type(const descriptor& tensor, Use use) {
  if (tensor.type == data_type::f32) return use(float());
  if (tensor.type == data_type::f16) return use(float16());
  return use(std::int8_t());
}

any_tensor sample_tensor(const context& device, const descriptor& described) {
  any_tensor tensor(device, described);
  std::vector<std::byte> bytes = read_bytes(tensor);
  with_value_type(described, [&]<class Value>(Value) {
    for_each_element(described, bytes, [](int f, int y, int x, std::byte* place) {
      const auto value = static_cast<Value>(sample(f, y, x));
      std::memcpy(place, &value, sizeof value);
    });
  });
  write_bytes(tensor, bytes);
  return tensor;
}

/// Runs the check, and describes its first wrong element, if there is one.
std::string first_mistake(const context& device, const check& task, const prepared& call) {
  std::vector<any_tensor> inputs;
  inputs.reserve(task.inputs.size());
  for (const descriptor& input : task.inputs) inputs.push_back(sample_tensor(device, input));
  const any_tensor output(device, task.output);
  std::vector<std::byte> bytes(read_bytes(output).size(), std::byte{0xff});
  write_bytes(output, bytes);
  call(inputs, output);
  bytes = read_bytes(output);

  std::string mistake;
  with_value_type(task.output, [&]<class Value>(Value value) {
    for_each_element(task.output, bytes, [&](int f, int y, int x, const std::byte* place) {
      std::memcpy(static_cast<void*>(&value), place, sizeof value);
      const float found = static_cast<float>(value), wanted = task.expected(f, y, x);
      if (!mistake.empty() || std::abs(found - wanted) <= task.error) return;
      mistake = "feature " + std::to_string(f) + ", row " + std::to_string(y) + ", column " +
                std::to_string(x) + " is " + std::to_string(found) + " instead of " + std::to_string(wanted) +
                '\n' + call.explain();
    });
  });
  return mistake;
}

/// The name comes first, so that it is on the screen if the driver crashes.
bool passes(const context& device, const check& task) {
  std::printf("%-22s", task.name.c_str());
  std::string mistake, fallbacks;
  try {
    const prepared call = task.build(device);
    std::printf("%-26s", std::string(call.kernel()).c_str());
    mistake = first_mistake(device, task, call);
    fallbacks = call.fallbacks();
  } catch (const error& failure) {
    mistake = failure.what();
  }
  std::printf("%s%s\n%s", mistake.empty() ? "ok" : "FAILED: ", mistake.c_str(), fallbacks.c_str());
  return mistake.empty();
}

bool report() {
  list(survey_devices());
  const context device;
  std::printf("\nchosen: %s\n\n", device.device().info.name.c_str());
  const auto start = std::chrono::steady_clock::now();
  int all = 0, failed = 0;
  for (const std::vector<check>& checks : {streaming_checks(), network_checks(device), product_checks()}) {
    for (const check& task : checks) {
      ++all;
      failed += passes(device, task) ? 0 : 1;
    }
  }
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  std::printf("\n%d of %d checks passed, in %.1f s\n", all - failed, all, taken.count());
  if (const auto replaced = static_cast<int>(device.statistics().kernel_fallbacks); replaced > 0)
    std::printf("%d ran a slower kernel, since the driver could not build or launch the best\n", replaced);
  return failed == 0;
}

}  // namespace
}  // namespace info

int main(int argc, char** argv) {
  if (argc > 1) {
    const bool asked = std::strcmp(argv[1], "--help") == 0 || std::strcmp(argv[1], "-h") == 0;
    std::fputs(
        "usage: tenslet-info\n\nLists the OpenCL devices, and checks each operator on the one that tenslet "
        "would choose.\n"
        "TENSLET_DEVICE names another: its number, gpu, cpu, or a part of its name.\n",
        asked ? stdout : stderr);
    return asked ? 0 : 2;
  }
  std::setvbuf(stdout, nullptr, _IONBF, 0);
  try {
    return info::report() ? 0 : 1;
  } catch (const tenslet::error& failure) {
    std::fprintf(stderr, "tenslet-info: %s\n", failure.what());
    return 1;
  }
}
