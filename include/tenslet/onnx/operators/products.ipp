#pragma once

#include <utility>

#include <tenslet/onnx/operators.hpp>
#include <tenslet/onnx/operators/einsum.hpp>
#include <tenslet/onnx/operators/products.hpp>
#include <tenslet/onnx/operators/quantization.hpp>
#include <tenslet/ops/matmul/operator.hpp>

namespace tenslet::onnx_import {
namespace {

/// One side of a product: matrices, and whether they are read transposed.
struct side {
  value matrices;
  bool transposed = false;

  /// The kernels read either way, so a transposition of the matrices need not run.
  side without_transposition() const {
    if (matrices->transposed == nullptr) return *this;
    const std::size_t rank = matrices.rank();
    return before(matrices->order, rank - 2) == axes_between(0, rank - 2)
               ? side{value(matrices->transposed), !transposed}
               : *this;
  }
  std::int64_t rows() const { return matrices.extent(transposed ? -1 : -2); }
  std::int64_t columns() const { return matrices.extent(transposed ? -2 : -1); }
  /// A tensor that broadcasts to the matrices, as it does to their product.
  value oriented(value other) const {
    return transposed && other.rank() > 1 ? transpose_matrices(other) : other;
  }
};

value library_product(const side& left, const side& right, element type, std::int32_t left_zero_point = 0,
                      std::int32_t right_zero_point = 0, value bias = {}) {
  builder& model = left.matrices.owner();
  const auto stack = [](const side& each) {
    return before(each.matrices.extents(), each.matrices.rank() - 2);
  };
  const dimensions extents = joined(broadcast(stack(left), stack(right)), {left.rows(), right.columns()});
  if (left.columns() != right.rows())
    fail("cannot multiply rows of ", left.columns(), " by columns of ", right.rows());
  if (left.columns() == 0 || count_of(extents) == 0) return filled(left.matrices, type, extents, 0);

  const auto in_place = [&](value each) {
    return reshape(
        each, device_axes::trailing(extents.size()).place(with_leading_ones(each.extents(), extents.size())));
  };
  matmul_parameters parameters{left.transposed, right.transposed, {}, left_zero_point, right_zero_point};
  if (bias) parameters.bias = model.upload(reshape(bias, {1, 1, 1, bias.count()}));
  if (right.matrices.is_constant()) {
    const value input = model.stored_for(left.matrices, right.matrices);
    return reshape(model.add(matmul(model.weights(in_place(right.matrices), input), parameters),
                             {in_place(input)}, {type}),
                   extents);
  }
  // Sums over tokens or pixels pass f16's range in real models, whose code therefore asks for f32.
  const storage kept =
      left.matrices.is_narrow() && right.matrices.is_narrow() ? storage::narrow : storage::wide;
  const std::vector sides{in_place(model.stored(left.matrices, kept)),
                          in_place(model.stored(right.matrices, kept))};
  return reshape(model.add(matmul(parameters), sides, {type, storage::wide}), extents);
}

/// (left - its zero point) * (right - its zero point) in i32. A zero point may vary with the result's rows or
/// columns.
value integer_product(const side& left, value left_zero, const side& right, value right_zero) {
  for (const value each : {left.matrices, right.matrices}) {
    if (each.type() != element::u8 && each.type() != element::i8)
      fail("it takes 8-bit integers, not ", type_name(each.type()));
  }
  const std::optional<std::int32_t> left_known = uniform_zero_point(left_zero),
                                    right_known = uniform_zero_point(right_zero);
  value sums = library_product(left, right, element::i32, left_known.value_or(0), right_known.value_or(0));
  const auto sum_over_depth = [](const side& each, std::int64_t depth_axis, value zero_point) {
    const value wide = cast(each.matrices, element::i32);
    const auto axis =
        static_cast<std::int64_t>(axis_position(each.transposed ? -3 - depth_axis : depth_axis, wide.rank()));
    const value total = each.oriented(reduce(reduction::sum, wide, {axis}));
    return zero_point ? total - cast(zero_point, element::i32) * static_cast<double>(wide.extent(axis))
                      : total;
  };
  if (!left_known)
    sums =
        sums - sum_over_depth(right, -2, right_known ? right_zero : value()) * cast(left_zero, element::i32);
  if (!right_known) sums = sums - sum_over_depth(left, -1, left_zero) * cast(right_zero, element::i32);
  return sums;
}

value product_of_sides(const side& left, const side& right) {
  const element type = left.matrices.type();
  if (right.matrices.type() != type)
    fail("it multiplies ", type_name(type), " by ", type_name(right.matrices.type()));
  if (!is_floating(type)) return cast(library_product(left, right, element::i64), type);

  const std::optional<quantized> first = dequantized_from(left.matrices),
                                 second = dequantized_from(right.matrices);
  const auto is_same_along_depth = [](const side& each, const quantized& parts, std::int64_t depth_axis) {
    const auto is_same = [&](value other) {
      return other.rank() == 0 || each.oriented(other).extent(depth_axis) == 1;
    };
    return is_same(parts.scale) && is_same(parts.zero_point);
  };
  if (!first || !second || left.columns() > most_8_bit_terms || !is_same_along_depth(left, *first, -1) ||
      !is_same_along_depth(right, *second, -2))
    return library_product(left, right, type);
  const value sums =
      integer_product({first->integers, left.transposed}, left.oriented(first->zero_point),
                      {second->integers, right.transposed}, right.oriented(second->zero_point));
  return cast(cast(sums, element::f32) *
                  (cast(left.oriented(first->scale), element::f32) * right.oriented(second->scale)),
              type);
}

/// Calls `multiply` with a list as a matrix of one row or one column, and drops that axis from the result.
template <class Multiply>
value with_matrices(value left, value right, Multiply multiply) {
  if (left.rank() == 0 || right.rank() == 0) fail("scalars cannot be multiplied as matrices");
  const value result =
      multiply(left.rank() == 1 ? unsqueeze(left, 0) : left, right.rank() == 1 ? unsqueeze(right, 1) : right);
  dimensions extents = result.extents();
  if (left.rank() == 1) extents.erase(extents.end() - 2);
  if (right.rank() == 1) extents.pop_back();
  return reshape(result, extents);
}

value translate_gemm(const node& each) {
  const value left = each.input(0), right = each.input(1);
  if (right.rank() != 2) fail("the second input ", right.extents(), " is not a matrix");
  value result = matrix_product(each.flag("transA") && left.rank() > 1 ? transpose_matrices(left) : left,
                                right, each.flag("transB"));
  const auto times = [](value input, double factor) {
    if (factor == 1) return input;
    return is_floating(input.type()) ? input * factor
                                     : cast(cast(input, element::f32) * factor, input.type());
  };
  result = times(result, each.real("alpha", 1));
  if (!each.optional_input(2) || each.real("beta", 1) == 0) return result;
  if (broadcast(each.input(2).extents(), result.extents()) != result.extents())
    fail("the addend ", each.input(2).extents(), " does not broadcast to ", result.extents());
  return result + times(each.input_like(2, left), each.real("beta", 1));
}

/// A list of scales or zero points of the left side has an entry for each row.
value for_rows(value given) {
  if (!given) return given;
  return given.count() == 1 ? reshape(given, {}) : given.rank() == 1 ? unsqueeze(given, 1) : given;
}

value for_columns(value given) { return given && given.count() == 1 ? reshape(given, {}) : given; }

value translate_integer_matmul(const node& each) {
  return with_matrices(each.input(0), each.input(1), [&](value left, value right) {
    return integer_product({left}, for_rows(each.optional_input(2)), {right},
                           for_columns(each.optional_input(3)));
  });
}

value translate_quantized_matmul(const node& each) {
  return with_matrices(each.input(0), each.input(3), [&](value left, value right) {
    const value sums = integer_product({left}, for_rows(each.input(2)), {right}, for_columns(each.input(5)));
    const value factor =
        cast(for_rows(each.input(1)), element::f32) * for_columns(each.input(4)) / for_rows(each.input(6));
    return round_and_shift(cast(sums, element::f32) * factor, for_rows(each.input(7)));
  });
}

}  // namespace

value matrix_product(value left, value right, bool transpose_right) {
  return with_matrices(left, right, [&](value first, value second) {
    return product_of_sides(side{first}.without_transposition(),
                            side{second, transpose_right}.without_transposition());
  });
}

value linear(value input, value weights, bool transposed, value bias) {
  return library_product(side{input}.without_transposition(),
                         side{weights, transposed}.without_transposition(), input.type(), 0, 0, bias);
}

operator_table product_operators() {
  return {
      {"MatMul", {[](const node& each) { return matrix_product(each.input(0), each.input(1)); }}},
      {"Gemm", {rounded_once(translate_gemm)}},
      {"MatMulInteger", {translate_integer_matmul}},
      {"QLinearMatMul", {translate_quantized_matmul}},
      {"Einsum", {rounded_once(translate_einsum)}},
  };
}

}  // namespace tenslet::onnx_import
