#pragma once

#include <array>
#include <cmath>
#include <limits>
#include <numbers>
#include <optional>

#include <tenslet/onnx/arithmetic.hpp>
#include <tenslet/onnx/operators/products.hpp>
#include <tenslet/onnx/operators/rows.hpp>
#include <tenslet/onnx/patterns.hpp>

namespace tenslet::onnx_import {
namespace {

/// The node that made `result`, if it is of this type.
const node* made_by(value result, std::string_view type) {
  return result && !result.is_constant() && result->producer != nullptr && result->producer->type() == type
             ? result->producer
             : nullptr;
}

/// The number in a constant that has only one, and adds no axis to `other`.
std::optional<double> scalar_beside(value candidate, value other) {
  if (!candidate || !candidate.is_constant() || candidate.count() != 1 || candidate.rank() > other.rank())
    return std::nullopt;
  return candidate.values().scalar();
}

/// A value with a number: their sum, or their product.
struct with_number {
  value base;
  double number;
};

/// The two sides of a node of this type, if one of them is a number.
std::optional<with_number> split_off_number(value result, std::string_view type) {
  const node* source = made_by(result, type);
  if (source == nullptr || source->input_count() != 2) return std::nullopt;
  for (const std::size_t side : {1U, 0U}) {
    const value other = source->input(1 - side);
    if (const std::optional<double> number = scalar_beside(source->input(side), other))
      return with_number{other, *number};
    if (type == "Div" || type == "Pow") break;
  }
  return std::nullopt;
}

with_number without_factors(value result) {
  with_number found{result, 1};
  for (int depth = 0; depth < 4; ++depth) {
    if (const auto product = split_off_number(found.base, "Mul")) {
      found = {product->base, found.number * product->number};
    } else if (const auto quotient = split_off_number(found.base, "Div")) {
      found = {quotient->base, found.number / quotient->number};
    }
  }
  return found;
}

// Normalisations.

/// Exporters may write one difference twice.
bool is_same(value left, value right) {
  const node *first = made_by(left, "Sub"), *second = made_by(right, "Sub");
  return left == right || (first != nullptr && second != nullptr && first->input(0) == second->input(0) &&
                           first->input(1) == second->input(1));
}

bool is_square_of(value result, value base) {
  if (const auto power = split_off_number(result, "Pow"))
    return power->number == 2 && is_same(power->base, base);
  const node* product = made_by(result, "Mul");
  return product != nullptr && is_same(product->input(0), base) && is_same(product->input(1), base);
}

/// The node, if it reduces some axes and keeps them.
const node* reduced_by(value result, std::string_view type) {
  const node* source = made_by(result, type);
  return source != nullptr && source->flag("keepdims", true) && !reduced_axes(*source).empty() ? source
                                                                                               : nullptr;
}

/// input / sqrt(mean(input^2) + epsilon), which is a layer normalisation if the input is x - mean(x).
value mean_square_normalization(value input, value divisor) {
  const node* root = made_by(divisor, "Sqrt");
  if (root == nullptr) return {};
  const with_number sum = split_off_number(root->input(0), "Add").value_or(with_number{root->input(0), 0});
  const node* mean_square = reduced_by(sum.base, "ReduceMean");
  if (mean_square == nullptr || !(sum.number >= 0) || !is_square_of(mean_square->input(0), input)) return {};
  const dimensions axes = reduced_axes(*mean_square);
  const node* centring = made_by(input, "Sub");
  const node* mean = centring != nullptr ? reduced_by(centring->input(1), "ReduceMean") : nullptr;
  const bool is_centred =
      mean != nullptr && mean->input(0) == centring->input(0) && reduced_axes(*mean) == axes;
  return normalize_axes(is_centred ? normalization::layer : normalization::rms,
                        is_centred ? mean->input(0) : input, axes, sum.number);
}

/// input / max(l2_norm(input), epsilon).
value l2_normalization(value input, value divisor) {
  if (const node* spread = made_by(divisor, "Expand");
      spread != nullptr && divisor.extents() == input.extents())
    divisor = spread->input(0);
  with_number bounded = split_off_number(divisor, "Max").value_or(with_number{divisor, 0});
  if (const node* clip = made_by(divisor, "Clip");
      clip != nullptr && !clip->optional_input(2) && !clip->has("max")) {
    const auto least =
        clip->optional_input(1) ? scalar_beside(clip->input(1), divisor) : clip->real("min", 0);
    if (least) bounded = {clip->input(0), *least};
  }
  const node* norm = reduced_by(bounded.base, "ReduceL2");
  if (norm == nullptr || norm->input(0) != input || !(bounded.number >= 0)) return {};
  return normalize_axes(normalization::l2, input, reduced_axes(*norm), bounded.number);
}

value normalization_by(value input, value divisor) {
  const value found = mean_square_normalization(input, divisor);
  return found ? found : l2_normalization(input, divisor);
}

/// What `result` is the reciprocal of, or none.
value inverted(value result) {
  if (const node* source = made_by(result, "Reciprocal")) return source->input(0);
  const node* quotient = made_by(result, "Div");
  return quotient != nullptr && scalar_beside(quotient->input(0), quotient->input(1)) == 1
             ? quotient->input(1)
             : value();
}

/// PyTorch reshapes each group into one feature, and normalises those with a scale of 1 and a bias of 0.
value group_normalization(const node& instances) {
  const node* grouping = made_by(instances.input(0), "Reshape");
  if (grouping == nullptr) return {};
  const value grouped = instances.input(0), input = grouping->input(0);
  const auto is_all = [&](std::size_t number, double wanted) {
    return instances.input(number).is_constant() &&
           std::ranges::count(instances.constant(number).reals(), wanted) == grouped.extent(1);
  };
  if (grouped.rank() < 3 || input.rank() < 3 || input.rank() > maximum_rank ||
      input.extent(0) != grouped.extent(0) || input.extent(1) % grouped.extent(1) != 0 || !is_all(1, 1) ||
      !is_all(2, 0))
    return {};
  return reshape(normalize_groups(input, grouped.extent(1), instances.real("epsilon", 1e-5)),
                 grouped.extents());
}

// GELU.

/// Coefficients from the constant one up.
using polynomial = std::array<double, 4>;

std::optional<polynomial> times(const polynomial& left, const polynomial& right) {
  polynomial product{};
  for (std::size_t first = 0; first < left.size(); ++first) {
    for (std::size_t second = 0; second < right.size(); ++second) {
      if (left[first] == 0 || right[second] == 0) continue;
      if (first + second >= product.size()) return std::nullopt;
      product[first + second] += left[first] * right[second];
    }
  }
  return product;
}

/// `result` in terms of `variable`, however a few sums, products and powers spell it.
// NOLINTNEXTLINE(misc-no-recursion): `depth` bounds it.
std::optional<polynomial> as_polynomial(value result, value variable, int depth = 6) {
  if (result == variable) return polynomial{0, 1};
  if (const std::optional<double> number = scalar_beside(result, variable)) return polynomial{*number};
  const node* source = result->producer;
  if (depth == 0 || source == nullptr || source->input_count() != 2 || !source->optional_input(1))
    return std::nullopt;
  std::optional<polynomial> left = as_polynomial(source->input(0), variable, depth - 1);
  const std::optional<polynomial> right =
      left ? as_polynomial(source->input(1), variable, depth - 1) : std::nullopt;
  if (!left || !right) return std::nullopt;
  const std::string& type = source->type();
  if (type == "Mul") return times(*left, *right);
  if (type == "Div" && *right == polynomial{(*right)[0]}) return times(*left, {1 / (*right)[0]});
  if (type == "Pow" && (*right == polynomial{2} || *right == polynomial{3})) {
    const std::optional<polynomial> squared = times(*left, *left);
    return squared && (*right)[0] == 3 ? times(*squared, *left) : squared;
  }
  if (type != "Add" && type != "Sum") return std::nullopt;
  std::ranges::transform(*left, *right, left->begin(), std::plus{});
  return left;
}

/// The model's constants have the digits of their type, and a coefficient is made of up to three.
bool is_about(const std::optional<polynomial>& found, const polynomial& wanted, element type) {
  const double tolerance = type == element::f32 ? 0x1p-22 : type == element::f16 ? 0x1p-9 : 0x1p-6;
  return found && std::ranges::equal(*found, wanted,
                                     [&](double a, double b) { return std::abs(a - b) <= tolerance * b; });
}

/// a * x times b * (1 + erf(x / sqrt(2))), or the form with tanh.
value gelu_of_product(value linear, value gate_side, double outer_factor = 1) {
  const with_number x = without_factors(linear), scaled = without_factors(gate_side);
  const std::optional<with_number> sum = split_off_number(scaled.base, "Add");
  if (!sum || sum->number != 1) return {};
  const node *exact = made_by(sum->base, "Erf"),
             *function = exact != nullptr ? exact : made_by(sum->base, "Tanh");
  if (function == nullptr) return {};
  constexpr double slope = std::numbers::sqrt2 * std::numbers::inv_sqrtpi;
  const polynomial wanted =
      exact != nullptr ? polynomial{0, 1 / std::numbers::sqrt2} : polynomial{0, slope, 0, slope * 0.044715};
  for (const with_number& candidate : {x, with_number{linear, 1}}) {
    if (!is_about(as_polynomial(function->input(0), candidate.base), wanted, linear.type())) continue;
    const value result = apply(exact != nullptr ? gelu() : gelu_tanh(), candidate.base);
    const double factor = 2 * outer_factor * candidate.number * scaled.number;
    return factor == 1 ? result : result * factor;
  }
  return {};
}

value normalization_or_gelu(const node& product) {
  for (const std::size_t side : {0U, 1U}) {
    const value one = product.input(side), other = product.input(1 - side);
    if (one.is_constant()) continue;
    if (const value found = normalization_by(one, inverted(other))) return found;
    if (const value found = gelu_of_product(one, other)) return found;
    // The half may come last.
    const node* inner = scalar_beside(other, one) == 0.5 ? made_by(one, "Mul") : nullptr;
    if (inner == nullptr) continue;
    for (const std::size_t first : {0U, 1U}) {
      if (const value found = gelu_of_product(inner->input(first), inner->input(1 - first), 0.5))
        return found;
    }
  }
  return {};
}

// Attention.

/// scale * queries * transposed keys + bias.
struct scores {
  const node* product;
  double scale;
  value bias;
};

/// The bias broadcasts to `result`.
// NOLINTNEXTLINE(misc-no-recursion): `depth` bounds it.
std::optional<scores> as_scores(value result, int depth = 6) {
  const with_number scaled = without_factors(result);
  if (const node* product = made_by(scaled.base, "MatMul")) return scores{product, scaled.number, {}};
  if (depth == 0 || scaled.base != result || result.is_constant() || result->producer == nullptr)
    return std::nullopt;
  const node& source = *result->producer;
  for (std::size_t side = 0; side < source.input_count(); ++side) {
    const value inner = source.optional_input(side);
    const bool regroups = source.type() == "Reshape" && side == 0 && inner.rank() >= 2 &&
                          inner.extent(-1) == result.extent(-1) && inner.extent(-2) == result.extent(-2);
    const bool masks =
        source.type() == "Where" && side > 0 &&
        scalar_beside(source.input(3 - side), result) == -std::numeric_limits<double>::infinity();
    if (!regroups && !((source.type() == "Add" || masks) && inner.extents() == result.extents())) continue;
    std::optional<scores> found = as_scores(inner, depth - 1);
    if (!found) continue;
    value& bias = found->bias;
    if (regroups) {
      if (bias) bias = reshape(expand(bias, inner.extents()), result.extents());
    } else if (masks) {
      if (!bias) bias = filled(result, result.type(), {}, 0);
      bias = where(source.input(0), side == 1 ? bias : source.input(1), side == 1 ? source.input(2) : bias);
    } else {
      bias = bias ? bias + source.input(1 - side) : source.input(1 - side);
    }
    return found;
  }
  return std::nullopt;
}

/// An exporter may merge the heads with the batch, only to transpose the keys.
value untransposed(value keys) {
  const node* split = made_by(keys, "Reshape");
  if (split == nullptr || split->input(0).rank() < 2 || split->input(0).extent(-1) != keys.extent(-1) ||
      split->input(0).extent(-2) != keys.extent(-2))
    return transpose_matrices(keys);
  return reshape(transpose_matrices(split->input(0)),
                 joined(before(keys.extents(), keys.rank() - 2), {keys.extent(-1), keys.extent(-2)}));
}

/// softmax(scores) * values. PyTorch replaces the NaN of a row that is wholly masked by 0.
value attention_of_product(const node& weighing) {
  value shares = weighing.input(0);
  const node* guard = made_by(shares, "Where");
  const node* test = guard != nullptr ? made_by(guard->input(0), "IsNaN") : nullptr;
  const bool is_guarded =
      test != nullptr && test->input(0) == guard->input(2) && scalar_beside(guard->input(1), shares) == 0;
  if (is_guarded) shares = guard->input(2);
  const node* softmax = made_by(shares, "Softmax");
  if (softmax == nullptr || shares.rank() < 2 ||
      softmax->axis(softmax->opset() < 13 ? 1 : -1, shares.rank()) != shares.rank() - 1)
    return {};
  const std::optional<scores> found = as_scores(softmax->input(0));
  if (!found) return {};

  const with_number queries = without_factors(found->product->input(0)),
                    keys = without_factors(found->product->input(1));
  const value values = weighing.input(1);
  const dimensions stack = before(shares.extents(), shares.rank() - 2);
  for (const value each : {queries.base, keys.base, values}) {
    if (each.rank() != shares.rank() || before(each.extents(), stack.size()) != stack || each.count() == 0)
      return {};
  }
  const auto scale = static_cast<float>(found->scale * queries.number * keys.number);
  if (!std::isfinite(scale)) return {};
  return attend(queries.base, untransposed(keys.base), values, found->bias,
                {.scale = scale, .masked_rows = is_guarded ? masked_rows::zero : masked_rows::not_a_number});
}

}  // namespace

value recognize(const node& last) {
  // Before opset 7, broadcasting followed other rules.
  if (last.opset() < 7 || last.input_count() < 2 || !last.optional_input(0) ||
      !is_floating(last.input(0).type()))
    return {};
  if (last.type() == "InstanceNormalization") return group_normalization(last);
  if (!last.optional_input(1) || last.input(0).type() != last.input(1).type()) return {};
  if (last.type() == "Div") return normalization_by(last.input(0), last.input(1));
  if (last.type() == "Mul") return normalization_or_gelu(last);
  return last.type() == "MatMul" ? attention_of_product(last) : value();
}

}  // namespace tenslet::onnx_import
