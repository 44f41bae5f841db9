// Folds activations, scales, residual adds and quantization into the node that produces their input.
#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include <tenslet/core/integer_steps.hpp>
#include <tenslet/core/steps.hpp>
#include <tenslet/graph/network.hpp>
#include <tenslet/ops/copy/operator.hpp>

namespace tenslet::detail {

class fuser {
public:
  explicit fuser(network net)
      : net_(std::move(net)), uses_(count_uses(net_)), producers_(find_producers(net_)) {}

  network run() && {
    for (node& each : net_.nodes) {
      if (const auto binary = step_of(each); binary && binary->name == "multiply") recognize_swish(each);
      if (const auto binary = step_of(each)) turn_into_map(each, *binary);
      if (each.is_map()) fold_into_producer(each);
    }
    return trim_to_outputs(std::move(net_));
  }

private:
  std::optional<binary_step> step_of(const node& each) const {
    return each.inputs.size() == 2 ? each.what().as_step(problem_of(net_, each)) : std::nullopt;
  }

  /// v * logistic(v) reads v twice, which would keep it out of v's producer.
  void recognize_swish(node& product) {
    for (std::size_t side = 0; side < 2; ++side) {
      const value_id gate = product.inputs[side], gated = product.inputs[1 - side];
      if (!can_vanish(gate, product) || !is_float(net_.tensor(gated).type)) continue;
      node& source = net_.nodes[producers_[gate]];
      const std::vector<step>& steps = source.call.fused.steps();
      if (!source.is_map() || source.inputs[0] != gated) continue;
      if (steps.size() != 1 || steps[0].name != "logistic" || is_full(product.call.fused)) continue;
      source.outputs.clear();
      --uses_[gated];
      return become_map(product, gated, swish());
    }
  }

  /// `a + b` is a map of `a` whose epilogue adds `b`, or the other way round. One of them must be whole.
  void turn_into_map(node& pair, const binary_step& binary) {
    const value_id left = pair.inputs[0], right = pair.inputs[1];
    if (is_full(pair.call.fused)) return;
    const shape& extents = net_.tensor(pair.outputs[0]).extents;
    const bool left_fits = net_.tensor(left).extents == extents;
    const bool right_fits = net_.tensor(right).extents == extents;
    if (!left_fits && !right_fits) return;

    // If both inputs' producers could take the step, choose the later one: the other input is ready by the
    // time it runs.
    const bool right_is_better =
        has_host(right, pair) && (!has_host(left, pair) || producers_[right] > producers_[left]);
    const bool swap = right_fits && (!left_fits || right_is_better);
    const value_id other = swap ? left : right;
    pair.operands.insert(pair.operands.begin(), other);
    become_map(pair, swap ? right : left,
               one_step(swap ? binary.reversed : binary.name, {bound_tensor{net_.tensor(other)}}));
  }

  static void become_map(node& each, value_id input, epilogue first) {
    epilogue chain = std::move(first) | each.call.fused;
    each.call = reorder().request();
    each.call.fused = std::move(chain);
    each.inputs = {input};
  }

  /// The fused node takes the map's place in the order, where all of its operands exist.
  void fold_into_producer(node& map) {
    const value_id middle = map.inputs[0];
    const bool only_moves =
        map.call.fused.empty() && net_.tensor(middle).type == net_.tensor(map.outputs[0]).type;
    if (only_moves || !has_host(middle, map)) return;
    node& host = net_.nodes[producers_[middle]];
    epilogue chain = host.call.fused | saturation(host) | map.call.fused;
    if (!check_epilogue(chain, net_.tensor(middle).extents)) return;

    node fused = std::exchange(host, node{});
    fused.call.fused = std::move(chain);
    fused.operands.insert(fused.operands.end(), map.operands.begin(), map.operands.end());
    fused.outputs = map.outputs;
    if (!fused.name.ends_with(map.name)) append(fused.name, " + ", map.name);
    map = std::move(fused);
  }

  /// The step that stands for a node's store of integers, if that can round or saturate.
  epilogue saturation(const node& host) const {
    const std::optional<integer_range> room = range_of(net_.tensor(host.outputs[0]).type);
    if (!room) return {};
    const std::optional<integer_range> results = problem_of(net_, host).stored_integers();
    if (!results) return one_step(room->lowest < 0 ? "as_i8" : "as_u8");  // See `can_vanish`.
    return room->holds(*results) ? epilogue() : clamp(room->lowest, room->highest);
  }

  /// Whether fusion may drop the value between a producer and `reader`. Storing it must change nothing but a
  /// float's last digits. An i64 that may have saturated must stay, since no step can imitate that, and so
  /// must a boolean that is made of other numbers.
  bool can_vanish(value_id id, const node& reader) const {
    const graph_value& middle = net_.values[id];
    if (!middle.is_inner() || uses_[id] != 1) return false;
    const node& producer = net_.nodes[producers_[id]];
    const data_type type = middle.tensor.type;
    // A step that gives fractions rounds its input to f32 as well.
    if (middle.rounded && (type != data_type::f32 || !starts_with_fractions(reader))) return false;
    if (!is_float(type)) {
      const problem task = problem_of(net_, producer);
      const std::optional<integer_range> results = task.stored_integers();
      if (type == data_type::boolean) return results && range_of(type)->holds(*results);
      if (!results) return size_of(type) == 1 && is_requantized(task, reader);
      return type != data_type::i64 || task.leading_integer_steps().largest < 0x1p63;
    }
    return type == data_type::f32 || type == net_.tensor(reader.outputs[0]).type ||
           type == net_.tensor(producer.inputs[0]).type;
  }

  static bool starts_with_fractions(const node& reader) {
    const std::vector<step>& steps = reader.call.fused.steps();
    return reader.is_map() && !steps.empty() && !range_after(steps[0], {0, 0});
  }

  /// Whether the producer's store rounds what an epilogue gives, and the reader goes on in floats.
  bool is_requantized(const problem& task, const node& reader) const {
    return !task.fused.empty() && reader.is_map() && is_float(net_.tensor(reader.outputs[0]).type) &&
           (reader.call.fused.empty() || starts_with_fractions(reader));
  }

  bool has_host(value_id id, const node& reader) const {
    if (!can_vanish(id, reader)) return false;
    const node& producer = net_.nodes[producers_[id]];
    return producer.outputs.size() == 1 && producer.what().hosts_steps(problem_of(net_, producer));
  }

  static bool is_full(const epilogue& chain) {
    return chain.steps().size() == epilogue::maximum_steps ||
           tensors_of(chain).size() == epilogue::maximum_tensors;
  }

  network net_;
  std::vector<std::size_t> uses_;
  std::vector<std::size_t> producers_;
};

inline network fuse(network net) { return fuser(std::move(net)).run(); }

}  // namespace tenslet::detail
