// Looks ahead from a product with constant weights. The sum that follows it becomes its bias, and products of
// one input that go on to be split into heads, as those of an attention do, become one.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include <tenslet/onnx/node.hpp>
#include <tenslet/onnx/operators/products.hpp>
#include <tenslet/onnx/operators/quantization.hpp>

namespace tenslet::onnx_import {

using named_values = std::unordered_map<std::string, value>;

class projection_finder {
public:
  /// `values` must get all constants before any other value.
  projection_finder(const model_description& model, builder& graph, named_values& values)
      : builder_(graph), values_(values) {
    for (const node_description& each : model.nodes) {
      for (const std::string& name : each.inputs) readers_[name].push_back(&each);
    }
    for (const port_description& each : model.outputs) readers_[each.name].push_back(nullptr);
  }

  /// Whether the node is such a product. If so, the results of all nodes that it stands for are now defined.
  bool translate(const node_description& first) {
    const std::optional<projection> own = projection_of(first);
    if (!own) return false;
    std::vector<projection> all{*own};
    for (const node_description* each : readers_[first.inputs[0]]) {
      if (each == nullptr || each == &first || !can_merge(*own)) continue;
      const std::optional<projection> other = projection_of(*each);
      if (other && can_merge(*other) && other->transposed == own->transposed) all.push_back(*other);
    }
    define(values_.at(first.inputs[0]), all);
    return true;
  }

private:
  struct projection {
    value weights;
    bool transposed;
    /// A list, or none.
    value bias;
    const node_description *product, *last;

    std::int64_t columns() const { return weights.extent(transposed ? 0 : 1); }
  };

  value known(const node_description& each, std::size_t input) const {
    const auto found = input < each.inputs.size() ? values_.find(each.inputs[input]) : values_.end();
    return found == values_.end() ? value() : found->second;
  }

  /// A larger one needs a result in f32, which the sum's own translation gives it.
  static bool is_bias(value row, const projection& made, value input) {
    return row && row.is_constant() && row.type() == input.type() && row.rank() >= 1 &&
           row.rank() <= input.rank() && row.count() == made.columns() && row.extent(-1) == made.columns() &&
           !row.values().is_large();
  }

  /// Nothing for a node that is irregular in any way, and for weights that can be multiplied in 8 bits.
  std::optional<projection> projection_of(const node_description& described) {
    const bool is_gemm = described.type == "Gemm";
    if ((!is_gemm && described.type != "MatMul") || described.opset < 7 || described.outputs.empty() ||
        values_.contains(described.outputs[0]))
      return std::nullopt;
    const node attributes(builder_, described, {});
    const value input = known(described, 0), weights = known(described, 1);
    if (!input || !weights || input.is_constant() || !weights.is_constant() || !is_floating(input.type()) ||
        weights.type() != input.type() || input.rank() < 2 || weights.rank() != 2 || weights.count() == 0 ||
        dequantized_from(weights) || attributes.flag("transA") || attributes.real("alpha", 1) != 1)
      return std::nullopt;
    projection made{weights, is_gemm && attributes.flag("transB"), {}, &described, &described};
    if (input.extent(-1) != weights.extent(made.transposed ? 1 : 0)) return std::nullopt;

    if (is_gemm && described.inputs.size() > 2 && !described.inputs[2].empty()) {
      made.bias = known(described, 2);
      return attributes.real("beta", 1) == 1 && is_bias(made.bias, made, input) ? std::optional(made)
                                                                                : std::nullopt;
    }
    const std::vector<const node_description*>& readers = readers_[described.outputs[0]];
    const node_description* sum = readers.size() == 1 ? readers[0] : nullptr;
    if (sum == nullptr || sum->type != "Add" || sum->inputs.size() != 2 || sum->outputs.size() != 1)
      return made;
    const value row = known(*sum, sum->inputs[0] == described.outputs[0] ? 1 : 0);
    return is_bias(row, made, input) ? projection{weights, made.transposed, row, &described, sum} : made;
  }

  /// A merged product has one epilogue and one type. So no step may follow that a product of its own would
  /// have absorbed, and no weights may call for f32.
  bool can_merge(const projection& each) {
    const auto splits = [](const node_description* reader) {
      return reader != nullptr &&
             (reader->type == "Reshape" || reader->type == "Shape" || reader->type == "Attention");
    };
    return std::ranges::all_of(readers_[each.last->outputs[0]], splits) &&
           each.weights.values().is_moderate();
  }

  void define(value input, const std::vector<projection>& all) {
    std::vector<value> weights, biases;
    for (const projection& each : all) {
      weights.push_back(each.weights);
      biases.push_back(each.bias ? reshape(each.bias, {each.columns()})
                                 : filled(input, input.type(), {each.columns()}, 0));
    }
    const bool transposed = all[0].transposed, is_alone = all.size() == 1;
    const bool has_bias =
        std::ranges::any_of(all, [](const projection& each) { return each.bias != value(); });
    const value whole = linear(input, is_alone ? weights[0] : concat(weights, transposed ? 0 : 1), transposed,
                               !has_bias  ? value()
                               : is_alone ? biases[0]
                                          : concat(biases, 0));
    std::int64_t begin = 0;
    for (const projection& each : all) {
      const value result = part(whole, whole.rank() - 1, begin, each.columns());
      // Nothing but the sum reads the product.
      values_[each.product->outputs[0]] = values_[each.last->outputs[0]] = result;
      begin += each.columns();
    }
  }

  builder& builder_;
  named_values& values_;
  /// Null stands for an output of the model.
  std::unordered_map<std::string, std::vector<const node_description*>> readers_;
};

}  // namespace tenslet::onnx_import
