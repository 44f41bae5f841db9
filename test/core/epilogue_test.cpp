#include <cmath>
#include <locale>

#include <tenslet/api/copy.hpp>

#include "support/properties.hpp"

using namespace tenslet;
using namespace support;
using Catch::Matchers::ContainsSubstring;

namespace {

/// `values` as features, through the epilogue alone.
template <class Type = f32>
std::vector<typename Type::value_type> through(const epilogue& fused, const std::vector<float>& values) {
  const tensor<f32, bfyx> input(test_context(), {1, std::ssize(values), 1, 1});
  const tensor<Type, bfyx> output(test_context(), input.extents());
  input.write(values);
  prepare(reorder({}, fused), input, output, {"copy_reference"})(input, output);
  return output.read();
}

double softplus_of(double v) { return std::max(v, 0.0) + std::log1p(std::exp(-std::abs(v))); }
double hsigmoid_of(double v) { return std::clamp(v + 3, 0.0, 6.0) / 6; }

struct activation {
  epilogue step;
  double (*exact)(double);
};

std::vector<activation> all_activations() {
  return {
      {relu(), [](double v) { return std::max(v, 0.0); }},
      {leaky_relu(0.25), [](double v) { return v < 0 ? v / 4 : v; }},
      {clamp(-1, 2), [](double v) { return std::clamp(v, -1.0, 2.0); }},
      {affine(4, 0.5), [](double v) { return 4 * v + 0.5; }},
      {logistic(), [](double v) { return 1 / (1 + std::exp(-v)); }},
      {swish(), [](double v) { return v / (1 + std::exp(-v)); }},
      {hard_sigmoid(0.25, 0.5), [](double v) { return std::clamp(v / 4 + 0.5, 0.0, 1.0); }},
      {hsigmoid(), hsigmoid_of},
      {hswish(), [](double v) { return v * hsigmoid_of(v); }},
      {elu(2), [](double v) { return v < 0 ? 2 * std::expm1(v) : v; }},
      {selu(), [](double v) { return 1.050700987 * (v < 0 ? 1.673263242 * std::expm1(v) : v); }},
      {softplus(), softplus_of},
      {softsign(), [](double v) { return v / (1 + std::abs(v)); }},
      {gelu(), [](double v) { return v * std::erfc(-v / std::sqrt(2.0)) / 2; }},
      {gelu_tanh(),
       [](double v) { return v * (1 + std::tanh(0.7978845608028654 * (v + 0.044715 * v * v * v))) / 2; }},
      {celu(2), [](double v) { return v < 0 ? 2 * std::expm1(v / 2) : v; }},
      {subtract_from(3), [](double v) { return 3 - v; }},
      {divide_into(3), [](double v) { return 3 / v; }},
      {is_nan(), [](double v) { return std::isnan(v) ? 1.0 : 0.0; }},
      {reciprocal() | is_infinite(), [](double v) { return v == 0 ? 1.0 : 0.0; }},
      {mish(), [](double v) { return v * std::tanh(softplus_of(v)); }},
      {pow(1.5), [](double v) { return std::pow(v, 1.5); }},
      {square(), [](double v) { return v * v; }},
      {reciprocal(), [](double v) { return 1 / v; }},
      {negative(), [](double v) { return -v; }},
      {logical_not(), [](double v) { return v == 0 ? 1.0 : 0.0; }},
      {sign(), [](double v) { return v == 0 || std::isnan(v) ? v : std::copysign(1, v); }},
      {abs(), std::fabs},
      {sqrt(), std::sqrt},
      {exp(), std::exp},
      {log(), std::log},
      {log2(), std::log2},
      {erf(), std::erf},
      {floor(), std::floor},
      {ceil(), std::ceil},
      {round_half_to_even(), std::nearbyint},
      {round_half_away_from_zero(), std::round},
      {sin(), std::sin},
      {cos(), std::cos},
      {tan(), std::tan},
      {sinh(), std::sinh},
      {cosh(), std::cosh},
      {tanh(), std::tanh},
      {asin(), std::asin},
      {acos(), std::acos},
      {atan(), std::atan},
      {asinh(), std::asinh},
      {acosh(), std::acosh},
      {atanh(), std::atanh},
  };
}

}  // namespace

TEST_CASE("every activation follows its formula", "[long]") {
  const std::vector<float> values{-4,   -3, -2.5F, -1,   -0.5F, -0x1p-12F, 0,  0x1p-12F, 0.375F,
                                  0.5F, 1,  1.5F,  2.5F, 19,    21,        80, NAN};
  for (const auto& [step, exact] : all_activations()) {
    const std::vector<float> found = through(step, values);
    for (std::size_t each = 0; each < values.size(); ++each) {
      const double wanted = exact(values[each]);
      INFO(detail::describe(step) << " of " << values[each] << " is " << wanted << ", not " << found[each]);
      // OpenCL allows its functions up to 16 ulp. In gelu, erfc magnifies its argument's error as much again.
      CHECK((std::isnan(wanted) ? std::isnan(found[each])
                                : found[each] == wanted ||
                                      std::abs(found[each] - wanted) <= 32 * 0x1p-23 * std::abs(wanted)));
    }
  }
}

TEST_CASE("gelu keeps its digits far below zero") {
  std::vector<float> values;
  for (int step = -12 * 64; step <= 12 * 64; ++step) values.push_back(static_cast<float>(step) / 64);
  const std::vector<float> found = through(gelu(), values);
  for (std::size_t each = 0; each < values.size(); ++each) {
    const double value = values[each], wanted = value * std::erfc(-value / std::sqrt(2.0)) / 2;
    INFO(value);
    // The function's own 16 ulp, and its argument's rounding, which it magnifies by the square.
    CHECK(std::abs(found[each] - wanted) <= (16 + value * value) * 0x1p-23 * std::abs(wanted));
  }
}

TEST_CASE("logistic keeps its digits while they fit, and reaches both ends") {
  constexpr float infinity = std::numeric_limits<float>::infinity();
  std::vector<float> values{-infinity, -1e30F, 1e30F, infinity};
  for (int step = -120 * 16; step <= 120 * 16; ++step) values.push_back(static_cast<float>(step) / 16);
  const std::vector<float> found = through(logistic(), values);
  for (std::size_t each = 0; each < values.size(); ++each) {
    const double wanted = 1 / (1 + std::exp(-double{values[each]}));
    INFO(values[each]);
    // OpenCL allows `exp` 3 ulp and a quotient 2.5, and a subnormal result may become 0.
    CHECK(std::abs(found[each] - wanted) <= 6 * 0x1p-23 * wanted + 0x1p-126);
  }
}

TEST_CASE("a chain takes broadcast tensors in any type and layout", "[oclgrind][long]") {
  std::mt19937 random = seeded(13);
  const shape extents{2, 19, 3, 8};
  using combine = number (*)(number, number);
  struct link {
    epilogue (*step)(const operand&);
    combine exact;
    descriptor operand;
  };
  const std::vector<link> links{
      {add, [](number v, number u) { return v + u; }, {f16(), b_fs_yx_fsv16(), extents}},
      {multiply, [](number v, number u) { return v * u; }, {i8(), bfyx(), {1, 19, 1, 1}}},
      {subtract, [](number v, number u) { return v - u; }, {bf16(), yxfb(), {2, 1, 3, 8}, {.offset = 3}}},
      {min, [](number v, number u) { return std::min(v, u); }, {i64(), bf8_xy16(), {1, 19, 3, 1}}},
      {max, [](number v, number u) { return std::max(v, u); }, {f32(), byxf(), {2, 1, 1, 8}, {{0, 1, 0, 1}}}},
      {divide, [](number v, number u) { return v / u; }, {u8(), bfyx(), {1, 1, 1, 1}}}};

  // Whole numbers stay exact up to the division, which OpenCL allows 2.5 ulp.
  const host_tensor values = reference::random_tensor(random, i8(), extents);
  host_tensor exact = values;
  epilogue chain;
  for (const link& each : links) {
    const host_tensor other = &each == &links.back()
                                  ? host_tensor({1, 1, 1, 1}, {7})
                                  : reference::random_tensor(random, i8(), each.operand.extents);
    chain = chain | each.step(guarded_tensor(each.operand, other).tensor());
    reference::for_each_index(
        extents, [&](const shape& index) { exact[index] = each.exact(exact[index], other[index]); });
  }
  kernel_trials().check_each(reorder({}, chain), {i8(), bfyx(), extents}, values,
                             {f32(), b_fs_yx_fsv4(), extents}, exact,
                             2.5L * 0x1p-23L * exact.largest_magnitude());
}

TEST_CASE("quantize rounds before it adds the zero point, and saturates") {
  using bytes = std::vector<std::int8_t>;
  const std::vector<float> values{1, 3, -1, -3, 1000, -1000, NAN};
  CHECK(through<i8>(quantize(2, 1), values) == bytes{1, 3, 1, -1, 127, -128, 0});
  CHECK(through<i8>(quantize(2, 1, rounding::half_away_from_zero), values) ==
        bytes{2, 3, 0, -1, 127, -128, 0});
  CHECK(through<i8>(quantize(2, 1, rounding::toward_zero), values) == bytes{1, 2, 1, 0, 127, -128, 0});
  CHECK(through<i8>(quantize({1, 2, 4}, {0, 10, -10}), {8, 8, 8}) == bytes{8, 14, -8});
  CHECK(through(dequantize({1, 2, 4}, {0, 10, -10}), {8, 14, -8}) == std::vector<float>{8, 8, 8});
}

TEST_CASE("quantize_levels snaps to levels and maps them onto the output range") {
  quantization_levels range{.levels = 5, .input_low = 0, .input_high = 4, .output_low = -8, .output_high = 8};
  const std::vector<float> values{-1, 0, 0.5F, 1.5F, 2.25F, 4, 9};
  CHECK(through(quantize_levels(range), values) == std::vector<float>{-8, -8, -8, 0, 0, 8, 8});
  range.rounding = rounding::half_away_from_zero;
  CHECK(through(quantize_levels(range), values) == std::vector<float>{-8, -8, -4, 0, 0, 8, 8});
  range.input_high = {4, 8};
  CHECK(through(quantize_levels(range), {2, 2}) == std::vector<float>{0, -4});
}

TEST_CASE("numbers reach the kernel exactly, and changing one builds nothing") {
  struct decimal_comma : std::numpunct<char> {
    char do_decimal_point() const override { return ','; }
    char do_thousands_sep() const override { return '.'; }
    std::string do_grouping() const override { return "\3"; }
  };
  const std::locale before = std::locale::global(std::locale(std::locale::classic(), new decimal_comma));
  const std::vector<float> leaked = through(leaky_relu(0.1F) | scale(1e-7F), {-1, 1});
  std::locale::global(before);
  CHECK(leaked == std::vector{-0.1F * 1e-7F, 1e-7F});

  const std::int64_t built = test_context().statistics().programs_built;
  CHECK(through(leaky_relu(0.5F) | scale(4), {-1, 1}) == std::vector<float>{-2, 4});
  CHECK(test_context().statistics().programs_built == built);
}

TEST_CASE("an epilogue that cannot work is refused with its cause") {
  const auto reason = [](const epilogue& fused) {
    const descriptor tensor{f32(), bfyx(), {1, 3, 4, 4}};
    return validate(reorder({}, fused), tensor, tensor).reason();
  };
  CHECK_THAT(reason(scale({1, 2})), ContainsSubstring("a list of 2 values does not match the output's 3"));
  CHECK_THAT(reason(add(tensor<f32, bfyx>(test_context(), {1, 3, 2, 4}))),
             ContainsSubstring("do not broadcast"));
  epilogue longest;
  for (std::size_t each = 0; each < epilogue::maximum_steps; ++each) longest = longest | add(1);
  CHECK(through(longest, {1}) == std::vector<float>{65});
  CHECK_THAT(reason(longest | relu()), ContainsSubstring("at most 64 steps"));
  CHECK_THROWS_WITH(quantize(0), ContainsSubstring("zero or not finite"));
  CHECK_THROWS_WITH(quantize_levels({.levels = 1}), ContainsSubstring("at least 2 levels"));
}
