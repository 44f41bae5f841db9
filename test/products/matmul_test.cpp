#include <tenslet/api/products.hpp>

#include "products/checks.hpp"
#include "reference/products.hpp"

using namespace tenslet;
using namespace support;

namespace {

/// What decides a kernel's program. Shapes are drawn within it, so that many of them cost one build.
struct product_family {
  const char* name;
  data_type left, right, output;
  layout order;
  matmul_parameters given;
  std::vector<kernel_choice> choices;
  /// The right side is one constant matrix.
  bool has_weights = false;
  /// A bias for each column, a factor, a residual and relu.
  bool has_epilogue = false;
  /// Depths and columns are multiples of 16 and the tensors are packed, so that kernels move whole words.
  bool is_aligned = false;
  /// The weights may hold several matrices.
  bool has_batch_of_weights = false;
};

/// The variants are the smallest tiles.
const std::vector<product_family> product_families{
    {"f32 weights with an epilogue",
     f32{},
     f32{},
     f32{},
     bfyx{},
     {.transpose_right = true},
     {{"matmul_convolution", 8},
      {"matmul_tiled", 8},
      {"matmul_direct"},
      {"matmul_panel"},
      {"matmul_reference"}},
     true,
     true,
     true},
    {"f16 batches", f16{}, f16{}, f16{}, bfyx{}, {}, {{"matmul_tiled_matrix", 8}, {"matmul_panel"}}},
    {"zero points on both sides",
     u8{},
     u8{},
     i32{},
     bfyx{},
     {.transpose_left = true, .left_zero_point = 131, .right_zero_point = 7},
     {{"matmul_tiled", 8, true}, {"matmul_direct", 0, true}, {"matmul_panel"}, {"matmul_reference"}}},
    {"aligned bytes",
     u8{},
     i8{},
     i32{},
     bfzyx{},
     {.transpose_right = true},
     {{"matmul_tiled_matrix", 8}, {"matmul_panel", 1, true}},
     false,
     false,
     true},
    {"blocks", i32{}, i16{}, i64{}, b_fs_yx_fsv4{}, {.transpose_left = true}, {{"matmul_reference"}}},
};

/// Oclgrind has no time for these.
const std::vector<product_family> weighted_families{
    {"quantized weights",
     u8{},
     i8{},
     f32{},
     bfzyx{},
     {.transpose_left = true, .left_zero_point = 200},
     {{"matmul_convolution"}, {"matmul_panel"}},
     true,
     true},
    {"an input as the weights",
     f16{},
     f16{},
     f16{},
     bfyx{},
     {},
     {{"matmul_convolution"}, {"matmul_direct"}},
     false,
     true,
     true},
    {"a batch of weights",
     bf16{},
     f32{},
     f16{},
     yxfb{},
     {},
     {{"matmul_tiled"}, {"matmul_panel"}},
     true,
     false,
     false,
     true},
};

void check_product(std::mt19937& random, const product_family& kind, std::int64_t longest,
                   std::vector<kernel_choice> choices) {
  // Without local memory, matmul_convolution has only the tiles of convolution_direct.
  for (kernel_choice& each : choices) {
    if (each.kernel == "matmul_convolution" &&
        !detail::profile_of(test_context().device().info).has_local_memory)
      each.variant %= 3;
  }
  const std::size_t last = kind.order.rank() - 1;
  const bool is_one_matrix =
      kind.has_weights ? !kind.has_batch_of_weights : kind.choices[0].kernel == "matmul_convolution";
  shape left_extents, right_extents;
  for (std::size_t axis = 0; axis + 1 < last; ++axis) {
    const std::int64_t count = draw(random, 1, is_simulated() && axis > 0 ? 1 : 2),
                       lacking = draw(random, 0, 3);
    left_extents.push_back(lacking == 0 ? 1 : count);
    right_extents.push_back(lacking == 1 || is_one_matrix ? 1 : count);
  }
  const auto draw_length = [&] {
    return detail::round_up(draw(random, 2, longest), kind.is_aligned ? 16 : 1);
  };
  const std::int64_t depth = draw_length();
  for (const std::int64_t extent : {draw(random, 2, longest), depth}) left_extents.push_back(extent);
  for (const std::int64_t extent : {depth, draw_length()}) right_extents.push_back(extent);

  const bool is_exact = reference::is_integer(kind.left) && reference::is_integer(kind.right);
  const auto draw_values = [&](data_type type, const shape& extents) {
    return reference::random_tensor(random, type, extents, reference::is_integer(type) ? 1 << 30 : 2);
  };
  const auto described = [&](data_type type, const shape& extents) {
    return kind.is_aligned ? descriptor{type, kind.order, extents}
                           : with_random_spacing(random, {type, kind.order, extents});
  };
  const auto upload = [&](data_type type, const host_tensor& values, bool transpose = false) {
    const host_tensor stored = transpose ? reference::transposed(values, last - 1, last) : values;
    return guarded_tensor(described(type, stored.extents), stored).tensor();
  };
  const host_tensor left = draw_values(kind.left, left_extents),
                    right = draw_values(kind.right, right_extents);
  matmul_parameters given = kind.given;
  reference::product_result exact =
      reference::matmul(left, right, given.left_zero_point, given.right_zero_point);
  // A sum of n terms is off by at most n units in the last place of its magnitude; each step adds one.
  const auto roundings = static_cast<number>((is_exact ? 0 : depth) + (kind.has_epilogue ? 3 : 0));
  const error_bound error(roundings * 0x1p-23L * (exact.magnitude + 4), exact.magnitude + 4);

  epilogue fused;
  if (kind.has_epilogue) {
    shape line = shape::filled(last + 1, 1);
    line[last] = right_extents[last];
    const host_tensor bias = draw_values(f32{}, line),
                      residual = draw_values(kind.output, exact.sums.extents);
    // The sums start from a bias that is frozen, as a model's is. Any other is a step.
    detail::bound_tensor row = upload(f32{}, bias).bound();
    row.is_frozen = kind.is_aligned;
    given.bias = row;
    fused = scale(0.5F) | add(upload(kind.output, residual)) | relu();
    reference::for_each_index(residual.extents, [&](const shape& at) {
      exact.sums[at] = std::max<number>((exact.sums[at] + bias[at]) / 2 + residual[at], 0);
    });
  }
  std::vector<any_tensor> inputs{upload(kind.left, left, given.transpose_left)};
  const any_tensor second = upload(kind.right, right, given.transpose_right);
  if (!kind.has_weights) inputs.push_back(second);
  check_kernels(kind.has_weights ? matmul(second, given, fused) : matmul(given, fused), inputs,
                described(kind.output, exact.sums.extents), choices, exact.sums, error);
}

}  // namespace

TEST_CASE("every matmul kernel agrees with the definition", "[kernels][oclgrind][long]") {
  std::mt19937 random = seeded(1);
  for (const product_family& kind : product_families) {
    INFO(kind.name);
    for (int round = 0; round < (is_simulated() ? 1 : 4); ++round)
      check_product(random, kind, is_simulated() ? 20 : 150, kind.choices);
  }
  check_every_kernel_is_forced<detail::matmul_operator>(product_families);
}

TEST_CASE("matmul lays out weights of other types and ranks", "[kernels][long]") {
  std::mt19937 random = seeded(11);
  for (const product_family& kind : weighted_families) {
    INFO(kind.name);
    for (int round = 0; round < 3; ++round) check_product(random, kind, 90, kind.choices);
  }
}

TEST_CASE("every kernel of matmul takes those weights", "[.][thorough]") {
  std::mt19937 random = seeded(12);
  for (const product_family& kind : weighted_families) {
    INFO(kind.name);
    for (int round = 0; round < 3; ++round) check_product(random, kind, 90, kind.choices);
  }
}

TEST_CASE("every variant of matmul takes its families", "[.][thorough]") {
  std::mt19937 random = seeded(9);
  for (const product_family& kind : product_families) {
    INFO(kind.name);
    for (int round = 0; round < 4; ++round)
      check_product(random, kind, 300, in_all_variants<detail::matmul_operator>(kind.choices));
  }
}

TEST_CASE("the planner's own choice of matmul takes many shapes") {
  std::mt19937 random = seeded(2);
  for (std::size_t number = 0; number < 2; ++number) {
    INFO(product_families[number].name);
    for (const std::int64_t longest : {3, 9, 20, 40, 40, 70, 70, 160})
      check_product(random, product_families[number], longest, {{}});
  }
}

TEST_CASE("a long sum of bytes is exact to its last digit", "[long]") {
  constexpr std::int64_t depth = 32767;
  const tensor<u8, bfyx> bytes(test_context(), {1, 1, depth, 1});
  const tensor<i32, bfyx> sum(test_context(), {1, 1, 1, 1});
  bytes.write(std::vector<std::uint8_t>(depth, 255));
  matmul(bytes, bytes, sum, {.transpose_left = true});
  CHECK(sum.read()[0] == depth * 255 * 255);
}

TEST_CASE("products of i64 are exact, and saturate only at the end") {
  constexpr std::int64_t large = (std::int64_t{1} << 62) + 1;
  const tensor<i64, bfyx> left(test_context(), {1, 1, 1, 3}), right(test_context(), {1, 1, 3, 3}),
      sums(test_context(), {1, 1, 1, 3});
  left.write({large, large, 1});
  right.write({large, 2, -2, -large, 0, -1, large, 0, 0});
  matmul(left, right, sums);
  CHECK(sums.read() == std::vector<std::int64_t>{large, INT64_MAX, INT64_MIN});
}

TEST_CASE("a prepared product keeps its weights, and one of no depth gives its bias", "[long]") {
  const context& device = test_context();
  const tensor<f32, bfyx> left(device, {1, 1, 1, 2}), weights(device, {1, 1, 2, 2}),
      sums(device, {1, 1, 1, 2});
  left.write({1, 10});
  weights.write({1, 2, 3, 4});
  const prepared call = prepare(matmul(weights, {.bias = 0.5F}), left, sums);
  weights.write({0, 0, 0, 0});
  call(left, sums);
  CHECK(sums.read() == std::vector<float>{31.5F, 42.5F});

  matmul(tensor<f32, bfyx>(device, {1, 1, 1, 0}), tensor<f32, bfyx>(device, {1, 1, 0, 2}), sums,
         {.bias = 0.5F});
  CHECK(sums.read() == std::vector<float>{0.5F, 0.5F});
}
