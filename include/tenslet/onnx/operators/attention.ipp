// Attention and rotary embeddings.
#pragma once

#include <cmath>
#include <limits>

#include <tenslet/onnx/operators.hpp>
#include <tenslet/onnx/operators/products.hpp>
#include <tenslet/onnx/operators/rows.hpp>
#include <tenslet/ops/attention/operator.hpp>

namespace tenslet::onnx_import {
namespace {

constexpr double hidden = -std::numeric_limits<double>::infinity();
const dimensions heads_and_tokens_swapped{0, 2, 1, 3};

/// {batch, heads, tokens, depth}, from that or from {batch, tokens, heads * depth}.
value with_heads(value input, const node& each, std::string_view count) {
  if (input.rank() == 4) return input;
  const std::int64_t heads = input.rank() == 3 ? each.integer(count) : 0;
  if (heads < 1) fail("the input ", input.extents(), " has neither 4 axes, nor 3 and a number of heads");
  return transpose(reshape(input, replaced(input.extents(), 2, {heads, input.extent(2) / heads})),
                   heads_and_tokens_swapped);
}

/// The reverse, if `original` had 3 axes.
value shaped_like(value result, value original) {
  if (original.rank() == 4) return result;
  return reshape(transpose(result, heads_and_tokens_swapped),
                 {result.extent(0), result.extent(2), result.extent(1) * result.extent(3)});
}

/// What the node's masks, lengths and windows add to the scores; or none, if nothing. The kernel itself hides
/// the keys after a query unless `with_causal`.
value attention_bias(const node& each, value queries, std::int64_t keys, bool with_causal) {
  value bias = each.optional_input(3);
  const auto hide_unless = [&](value allowed) {
    bias = where(allowed, bias ? bias : literal(queries, 0), literal(queries, hidden));
  };
  if (bias && bias.type() == element::boolean) hide_unless(std::exchange(bias, {}));
  if (bias && !is_floating(bias.type())) bias = cast(bias, element::f32);
  // From opset 24 on, a mask that is too short hides the other keys. Before, one of length 1 is broadcast.
  if (bias && bias.extent(-1) < keys && (each.opset() >= 24 || bias.extent(-1) != 1))
    bias = concat({bias, filled(bias, bias.type(),
                                replaced(bias.extents(), bias.rank() - 1, {keys - bias.extent(-1)}), hidden)},
                  bias.rank() - 1);

  const value places = positions(queries, keys);
  value own = positions(queries, queries.extent(2), 1);
  if (each.optional_input(4)) own = own + static_cast<double>(each.input(4).extent(2));
  if (each.optional_input(6)) {
    const value lengths = reshape(each.input(6), {queries.extent(0), 1, 1, 1});
    hide_unless(combine(binary::less, places, lengths));
    own = own + (lengths - static_cast<double>(queries.extent(2)));
  }
  const std::int64_t behind = each.integer("left_window_size", -1),
                     ahead = with_causal ? 0 : each.integer("right_window_size", -1);
  if (behind >= 0) hide_unless(combine(binary::less_equal, own - places, static_cast<double>(behind)));
  if (ahead >= 0) hide_unless(combine(binary::less_equal, places - own, static_cast<double>(ahead)));
  return bias;
}

/// For the forms that change the scores, or give them out. Returns the result and the scores.
std::pair<value, value> attend_step_by_step(const node& each, value queries, value keys, value values,
                                            double scale) {
  if (keys.extent(1) == 0 || queries.extent(1) % keys.extent(1) != 0)
    fail(queries.extent(1), " query heads cannot share ", keys.extent(1), " key heads");
  const auto by_key_head = [&](value input) {
    return reshape(input, {input.extent(0), keys.extent(1),
                           input.extent(1) / keys.extent(1) * input.extent(2), input.extent(3)});
  };
  const auto by_query_head = [&](value input) {
    return reshape(input, replaced(queries.extents(), 3, {input.extent(3)}));
  };

  const value scores = by_query_head(matrix_product(by_key_head(queries), keys, true)) * scale;
  const double cap = each.real("softcap", 0);
  const value capped = cap > 0 ? apply(divide(cap) | tenslet::tanh() | multiply(cap), scores) : scores;
  const value bias = attention_bias(each, queries, keys.extent(2), each.flag("is_causal"));
  const value biased = bias ? capped + bias : capped;
  value shares = softmax_along(biased, 3);
  if (bias)
    shares = where(combine(binary::not_equal,
                           reduce(reduction::maximum, bias, {std::ssize(bias.extents()) - 1}), hidden),
                   shares, literal(shares, 0));
  const std::array stages{scores, capped, biased, shares};
  return {by_query_head(matrix_product(by_key_head(shares), values)),
          stages[axis_position(each.integer("qk_matmul_output_mode", 0), stages.size())]};
}

results translate_attention(const node& each) {
  const value queries = with_heads(each.float_input(0), each, "q_num_heads");
  value keys = with_heads(each.input_like(1, queries), each, "kv_num_heads"),
        values = with_heads(each.float_input(2), each, "kv_num_heads");
  if (each.optional_input(4)) {
    keys = concat({each.input(4), keys}, axis_position(2, each.input(4).rank()));
    values = concat({each.input(5), values}, axis_position(2, each.input(5).rank()));
  }
  const double scale = each.real("scale", 1 / std::sqrt(static_cast<double>(queries.extent(3))));
  if (each.is_read(3) || each.real("softcap", 0) > 0) {
    const auto [result, scores] =
        attend_step_by_step(each, queries, keys, cast(values, queries.type()), scale);
    return {shaped_like(result, each.input(0)), keys, values, scores};
  }
  // With a length for each item of the batch, the causal edge differs between them.
  const bool by_mask = each.flag("is_causal") && each.optional_input(6);
  const attention_parameters parameters{
      .scale = static_cast<float>(scale),
      .causal = each.flag("is_causal") && !by_mask,
      .causal_offset = each.flag("is_causal") && each.optional_input(4) ? each.input(4).extent(2) : 0};
  return {shaped_like(attend(queries, keys, values, attention_bias(each, queries, keys.extent(2), by_mask),
                             parameters),
                      each.input(0)),
          keys, values};
}

value translate_rotary_embedding(const node& each) {
  const value input = with_heads(each.float_input(0), each, "num_heads");
  const std::int64_t depth = input.extent(3), rotated = each.integer("rotary_embedding_dim", 0) != 0
                                                            ? each.integer("rotary_embedding_dim")
                                                            : depth;
  const bool interleaved = each.flag("interleaved");
  const dimensions pairs =
      replaced(input.extents(), 3, interleaved ? dimensions{rotated / 2, 2} : dimensions{2, rotated / 2});
  const std::size_t within = interleaved ? 4 : 3;
  const auto angles = [&](value table) {
    if (each.optional_input(3)) table = take(table, each.input(3), axis_position(0, table.rank()));
    if (table.rank() != 3) fail("its angles ", table.extents(), " are not {batch, tokens, pairs}");
    return unsqueeze(unsqueeze(part(table, 2, 0, rotated / 2), 1), within);
  };
  const value cosine = angles(each.input(1)), sine = angles(each.input(2)),
              paired = reshape(part(input, 3, 0, rotated), pairs);
  const value first = part(paired, within, 0, 1), second = part(paired, within, 1, 1);
  const value turned = concat({first * cosine - second * sine, first * sine + second * cosine}, within);
  return shaped_like(concat({reshape(turned, replaced(input.extents(), 3, {rotated})),
                             part(input, 3, rotated, depth - rotated)},
                            3),
                     each.input(0));
}

}  // namespace

value attend(value queries, value keys, value values, value mask, attention_parameters parameters) {
  builder& model = queries.owner();
  std::vector inputs{queries, keys, values};
  // Projections give the tokens first. The kernel reads them so, and then no transposition has to run.
  parameters.tokens_first =
      std::ranges::all_of(inputs, [](value each) { return each->order == heads_and_tokens_swapped; });
  const device_axes where = device_axes::trailing(queries.rank());
  for (value& each : inputs)
    each = placed(model.stored(parameters.tokens_first ? value(each->transposed) : each, storage::narrow),
                  where);
  if (mask) inputs.push_back(reshape(mask, with_leading_ones(mask.extents(), inputs[0].rank())));
  const value result = model.add(attention(parameters), inputs, {queries.type(), storage::narrow});
  return parameters.tokens_first ? transpose(result, heads_and_tokens_swapped)
                                 : reshape(result, where.remove(result.extents()));
}

operator_table attention_operators() {
  return {{"Attention", {translate_attention}}, {"RotaryEmbedding", {translate_rotary_embedding}}};
}

}  // namespace tenslet::onnx_import
