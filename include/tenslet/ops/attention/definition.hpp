// Attention as an operator: its parameters, its checks and its shape rule.
#pragma once

#include <cstdint>
#include <optional>

#include <tenslet/ops/arrange/definition.hpp>

namespace tenslet {

/// What `attention` gives a query from which every key is hidden, so that all its scores are -infinity.
enum class masked_rows {
  zero,          ///< Zeros, as PyTorch's `scaled_dot_product_attention` does.
  not_a_number,  ///< NaN, as a softmax does.
};

/// How `attention` scores its keys.
struct attention_parameters {
  /// Multiplies each dot product, before the mask is added. By default 1 / sqrt(depth).
  std::optional<float> scale{};
  /// Query `i` sees only the keys up to `i + causal_offset`.
  bool causal = false;
  /// The keys that come before the first query's own, such as those of a cache. May be negative.
  std::int64_t causal_offset = 0;
  /// The queries, the keys, the values and the output are {batch, tokens, heads, depth}, which is what a
  /// projection gives. The mask stays {batch, heads, queries, keys}.
  bool tokens_first = false;
  tenslet::masked_rows masked_rows = masked_rows::zero;
};

namespace detail {

class attention_definition : public same_rank_definition {
public:
  explicit attention_definition(const attention_parameters& given) : given_(given) {}

  static constexpr std::string_view refusal(const signature& tags) {
    return is_float(tags.input.type) ? same_rank_definition::refusal(tags) : "the queries must be floats";
  }

  template <int Mode, class In, class Out>
  static void assert_tags() {
    static_assert(is_float(In::tags.type), "the queries of attention must be floats");
    same_rank_definition::assert_tags<Mode, In, Out>();
  }

  std::string_view name() const override { return "attention"; }
  std::string parameters() const override;
  /// Three, or four with a mask.
  std::size_t input_count() const override { return 0; }
  operator_traits traits() const override { return {.value_inputs = 3}; }

  status check(const problem& task) const override;

  shape output_shape(std::span<const shape> inputs) const override;

  /// Where the tokens are in the extents of all but the mask.
  std::size_t token_position(std::size_t rank) const { return rank - (given_.tokens_first ? 3 : 2); }
  const attention_parameters& given() const { return given_; }

private:
  attention_parameters given_;
};

}  // namespace detail
}  // namespace tenslet

#ifndef TENSLET_COMPILED
#include <tenslet/ops/attention/definition.ipp>
#endif
