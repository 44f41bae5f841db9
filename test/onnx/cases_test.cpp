// ONNX's own cases. Every one that uses only operators of the importer must pass, or be listed here with its
// reason.
#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <set>

#include <tenslet/ops/convolution/features.hpp>

#include "session.hpp"
#include "support/guarded_tensor.hpp"

using namespace onnx_import;
namespace fs = std::filesystem;

namespace {

/// A part of a case's name, and what its error must say. docs/onnx.md has the same list.
const std::vector<std::pair<std::string, std::string>> refusals{
    {"_training", "training mode is not supported"},
    {"DOUBLE", "DOUBLE is not supported"},
    {"float64", "DOUBLE is not supported"},
    {"STRING", "STRING is not supported"},
    {"uint64", "UINT64 is not supported"},
    {"dropout_default_mask", "BOOL, which is not supported"},
    {"identity_opt", "is not a tensor"},
    {"identity_sequence", "is not a tensor"},
    {"edge_pad", "the mode edge is not supported"},
    {"reflect_pad", "the mode reflect is not supported"},
    {"pow_types_int32_", "INT32 is not supported"},
    {"pow_types_int64_", "INT64 is not supported"},
    {"pow_types_float/", "INT64 is not supported"},
};

/// These add no kernel or index arithmetic to the other operators', so one layout does for them.
const std::set<std::string> minor_operators{
    "Abs",    "CastLike", "Ceil", "Cos",          "Dropout", "Erf",     "Exp",        "Floor",
    "Gather", "Log",      "Max",  "Min",          "Neg",     "Pow",     "Reciprocal", "ReduceMax",
    "Round",  "Sign",     "Sin",  "SpaceToDepth", "Sqrt",    "Squeeze", "Sum",        "Unsqueeze"};

/// The casts expect f32 cut to 16 bits and stored as UINT16, which later versions of ONNX corrected. The
/// resizes align corners with a fractional size, which ONNX Runtime does not do either.
const std::set<std::string> wrongly_recorded_cases{"test_resize_downsample_scales_cubic_align_corners",
                                                   "test_resize_downsample_scales_linear_align_corners",
                                                   "test_cast_BFLOAT16_to_FLOAT",
                                                   "test_cast_FLOAT_to_BFLOAT16",
                                                   "test_castlike_BFLOAT16_to_FLOAT",
                                                   "test_castlike_BFLOAT16_to_FLOAT_expanded",
                                                   "test_castlike_FLOAT_to_BFLOAT16",
                                                   "test_castlike_FLOAT_to_BFLOAT16_expanded"};

struct onnx_case {
  fs::path folder;
  std::size_t layouts;
};

std::vector<onnx_case> cases_in(const std::string& suite) {
  std::vector<onnx_case> found;
  for (const auto& entry : fs::directory_iterator(fs::path(ONNX_TEST_DATA) / suite)) {
    onnx::ModelProto model;
    std::ifstream file(entry.path() / "model.onnx", std::ios::binary);
    REQUIRE(model.ParseFromIstream(&file));
    bool known = true, minor = false;
    for (const onnx::NodeProto& node : model.graph().node()) {
      known = known && (node.op_type() == "Constant" || translators().contains(node.op_type()));
      minor = minor || minor_operators.contains(node.op_type());
    }
    if (known) found.push_back({entry.path(), minor ? 1U : 3U});
  }
  std::ranges::sort(found, {}, &onnx_case::folder);
  return found;
}

std::vector<std::string> numbered_files(const fs::path& folder, const std::string& stem) {
  std::vector<std::string> paths;
  for (fs::path path;
       exists(path = folder / "test_data_set_0" / (stem + std::to_string(paths.size()) + ".pb"));)
    paths.push_back(path);
  return paths;
}

/// Integers are equal. Floats are within ONNX's relative 1e-3, and 1e-6 of the largest for sums that cancel.
void check_close(const array& found, const array& wanted) {
  REQUIRE(found.type() == wanted.type());
  REQUIRE(found.extents() == wanted.extents());
  long double largest = 0;
  for (const float value : wanted.floats())
    largest = std::isfinite(value) ? std::max<long double>(largest, std::abs(value)) : largest;
  const long double share = is_floating(wanted.type()) ? 1e-3L : 0;
  for (std::size_t index = 0; index < wanted.size(); ++index) {
    const long double a = found.at(index), b = wanted.at(index);
    if (a == b || (std::isnan(a) && std::isnan(b)) ||
        std::abs(a - b) <= share * (std::abs(b) + largest / 1000))
      continue;
    FAIL_CHECK("element " << index << " is " << a << ", not " << b);
    return;
  }
}

/// Features innermost, or in blocks, at the rank of the first input.
std::vector<tenslet::layout> layouts_for(const std::vector<feed>& feeds) {
  using namespace tenslet;
  const std::size_t rank = feeds.empty() ? 4 : feeds[0].tensor.extents.size();
  if (rank == 5) return {bfzyx{}, detail::bzyxf_layout, b_fs_zyx_fsv16{}};
  return {bfyx{}, byxf{}, b_fs_yx_fsv16{}};
}

void run_case(const fs::path& folder, std::size_t which_layout) {
  const model_file file = read_model(folder / "model.onnx");
  const std::vector<feed> feeds = read_inputs(file, numbered_files(folder, "input_"));
  const session model(support::test_context(), file, feeds,
                      {.passes = {.layout = layouts_for(feeds)[which_layout]}});
  model.run();
  const std::vector<named_array> found = model.read_outputs();
  const std::vector<std::string> wanted = numbered_files(folder, "output_");
  REQUIRE(found.size() == wanted.size());
  for (std::size_t number = 0; number < found.size(); ++number)
    check_close(found[number].values, read_tensor(wanted[number]).values);
}

/// Returns whether the case is one that must run.
bool check_case(const onnx_case& each) {
  const std::string name = each.folder.filename().string();
  INFO(name);
  if (wrongly_recorded_cases.contains(name)) return false;
  for (const auto& [part, reason] : refusals) {
    if ((name + '/').find(part) == std::string::npos) continue;
    CHECK_THROWS_WITH(run_case(each.folder, 0), Catch::Matchers::ContainsSubstring(reason));
    return false;
  }
  for (std::size_t layout = 0; layout < each.layouts; ++layout) {
    CAPTURE(layout);
    CHECK_NOTHROW(run_case(each.folder, layout));
  }
  return true;
}

}  // namespace

TEST_CASE("ONNX's node cases pass in a planar, a feature-inner and a blocked layout", "[long]") {
  int passed = 0;
  for (const onnx_case& each : cases_in("node")) passed += check_case(each) ? 1 : 0;
  CHECK(passed >= 310);
}

TEST_CASE("files from both of PyTorch's exporters give PyTorch's result, at another batch size", "[long]") {
  for (const char* exporter : {"script", "dynamo"}) {
    INFO(exporter);
    run_case(fs::path(EXPORTED_MODELS) / exporter, 1);
  }
}

// Hidden, since they add minutes of kernel builds.
TEST_CASE("ONNX's cases from PyTorch pass", "[.][thorough]") {
  for (const char* suite : {"pytorch-converted", "pytorch-operator"}) {
    for (const onnx_case& each : cases_in(suite)) check_case(each);
  }
}
