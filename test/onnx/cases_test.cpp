// ONNX's own cases. Each must pass, or be refused for something that tenslet lacks.
#include <algorithm>
#include <filesystem>
#include <optional>
#include <set>

#include <tenslet/ops/convolution/features.hpp>

#include "session.hpp"
#include "support/guarded_tensor.hpp"
#include "tensors.hpp"

namespace onnx_tests {
namespace {

namespace fs = std::filesystem;

/// docs/onnx.md gives the reason for each.
const std::set<std::string> outdated_cases{
    "test_attention_3d_with_past_and_present_qk_matmul_bias",
    "test_attention_3d_with_past_and_present_qk_matmul_softcap",
    "test_attention_4d_with_past_and_present_qk_matmul_bias",
    "test_attention_4d_with_past_and_present_qk_matmul_bias_3d_mask",
    "test_attention_4d_with_past_and_present_qk_matmul_bias_3d_mask_causal",
    "test_attention_4d_with_past_and_present_qk_matmul_bias_4d_mask",
    "test_attention_4d_with_past_and_present_qk_matmul_bias_4d_mask_causal",
    "test_attention_4d_with_qk_matmul_bias",
    "test_attention_4d_with_qk_matmul_softcap",
    "test_qlinearmatmul_2D_int8_float16",
    "test_qlinearmatmul_2D_int8_float32",
    "test_qlinearmatmul_3D_int8_float16",
    "test_qlinearmatmul_3D_int8_float32",
    "test_resize_downsample_scales_cubic_align_corners",
    "test_resize_downsample_scales_linear_align_corners"};

std::vector<onnx_tensor> numbered_tensors(const fs::path& folder, const std::string& stem) {
  std::vector<onnx_tensor> tensors;
  for (fs::path path;
       exists(path = folder / "test_data_set_0" / (stem + std::to_string(tensors.size()) + ".pb"));)
    tensors.push_back(onnx_tensor::load(path));
  return tensors;
}

enum class arrangement { chosen, features_inner, blocked };

/// At the rank of the first input.
std::optional<tenslet::layout> layout_for(arrangement wanted, const std::vector<onnx_tensor>& inputs) {
  using namespace tenslet;
  if (wanted == arrangement::chosen) return std::nullopt;
  if (!inputs.empty() && inputs[0].extents.size() == 5)
    return wanted == arrangement::blocked ? b_fs_zyx_fsv16{} : detail::bzyxf_layout;
  return wanted == arrangement::blocked ? layout(b_fs_yx_fsv16{}) : byxf{};
}

void run_case(const fs::path& folder, arrangement layouts) {
  const tenslet::onnx_model model = tenslet::onnx_model::load(folder / "model.onnx");
  const std::vector<onnx_tensor> inputs = numbered_tensors(folder, "input_");
  const examples::session built(support::test_context(), model, inputs,
                                {.passes = {.layout = layout_for(layouts, inputs)}});
  built.run();
  const std::vector<onnx_tensor> found = built.read_outputs(), wanted = numbered_tensors(folder, "output_");
  REQUIRE(found.size() == wanted.size());
  // This is ONNX's own tolerance.
  for (std::size_t number = 0; number < found.size(); ++number)
    check_close(found[number], wanted[number], 1e-3);
}

void check_case(const fs::path& folder) {
  const tenslet::onnx_model model = tenslet::onnx_model::load(folder / "model.onnx");
  std::vector<onnx_tensor> inputs = numbered_tensors(folder, "input_");
  model.check(support::test_context(), examples::options_for(model, inputs));
}

struct tally {
  int ran = 0;
  int only_checked = 0;
};

/// Runs every `stride`-th case that tenslet takes, and only translates the others.
tally check_suite(const std::string& suite, arrangement layouts, int stride = 1) {
  std::set<fs::path> folders;
  for (const auto& entry : fs::directory_iterator(fs::path(ONNX_TEST_DATA) / suite))
    folders.insert(entry.path());
  tally count;
  for (const fs::path& folder : folders) {
    const std::string name = folder.filename().string();
    if (outdated_cases.contains(name)) continue;
    INFO(name);
    try {
      if ((count.ran + count.only_checked) % stride == 0) {
        run_case(folder, layouts);
        ++count.ran;
      } else {
        check_case(folder);
        ++count.only_checked;
      }
    } catch (const tenslet::error& refusal) {
      CHECK_THAT(refusal.what(), Catch::Matchers::ContainsSubstring("tenslet lacks"));
    }
  }
  return count;
}

constexpr int taken_node_cases = 1247;

}  // namespace

// Nearly all of the time goes to building kernels, so this runs a part.
TEST_CASE("ONNX's node cases translate, and a fifth of them are run", "[long]") {
  const tally count = check_suite("node", arrangement::chosen, 5);
  CHECK(count.ran + count.only_checked == taken_node_cases);
}

TEST_CASE("files from both of PyTorch's exporters give PyTorch's result, at another batch size", "[long]") {
  for (const char* exporter : {"script", "dynamo"}) {
    INFO(exporter);
    run_case(fs::path(EXPORTED_MODELS) / exporter, arrangement::features_inner);
  }
}

// Hidden, since they add many minutes of kernel builds.
TEST_CASE("all of ONNX's node cases pass", "[.][thorough]") {
  CHECK(check_suite("node", arrangement::chosen).ran == taken_node_cases);
}

TEST_CASE("ONNX's node cases pass in other layouts", "[.][thorough]") {
  CHECK(check_suite("node", GENERATE(arrangement::features_inner, arrangement::blocked)).ran ==
        taken_node_cases);
}

TEST_CASE("ONNX's cases from PyTorch pass", "[.][thorough]") {
  CHECK(check_suite("pytorch-converted", arrangement::chosen).ran == 82);
  CHECK(check_suite("pytorch-operator", arrangement::chosen).ran == 30);
}

}  // namespace onnx_tests
