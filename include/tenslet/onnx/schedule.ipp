#pragma once

#include <array>
#include <map>
#include <queue>
#include <unordered_set>
#include <utility>

#include <tenslet/onnx/operators.hpp>
#include <tenslet/onnx/schedule.hpp>

namespace tenslet::onnx_import {
namespace {

constexpr std::int64_t newest_opset = 29;
constexpr std::size_t no_node = SIZE_MAX;

using producer_table = std::unordered_map<std::string, std::size_t>;

/// The node that gives each tensor, or `no_node` for an input or a constant.
producer_table producers_of(const model_description& model) {
  producer_table producers;
  const auto define = [&](const std::string& name, std::size_t position) {
    if (!name.empty() && !producers.emplace(name, position).second)
      fail("the tensor '", name, "' is defined twice");
  };
  for (const port_description& input : model.inputs) define(input.name, no_node);
  for (const auto& [name, values] : model.constants) producers.emplace(name, no_node);
  for (std::size_t position = 0; position < model.nodes.size(); ++position) {
    for (const std::string& output : model.nodes[position].outputs) define(output, position);
  }
  return producers;
}

/// The tensors on which the outputs depend.
std::unordered_set<std::string> needed_tensors(const model_description& model,
                                               const producer_table& producers) {
  std::unordered_set<std::string> needed;
  std::vector<bool> visited(model.nodes.size());
  std::vector<std::size_t> waiting;
  const auto need = [&](const std::string& name, const std::string& reader) {
    const auto found = producers.find(name);
    if (found == producers.end()) fail(reader, " needs the tensor '", name, "', which nothing defines");
    needed.insert(name);
    if (found->second == no_node || visited[found->second]) return;
    visited[found->second] = true;
    waiting.push_back(found->second);
  };
  for (const port_description& output : model.outputs) need(output.name, "an output");
  while (!waiting.empty()) {
    const node_description& each = model.nodes[waiting.back()];
    waiting.pop_back();
    for (const std::string& input : each.inputs) {
      if (!input.empty()) need(input, title_of(each));
    }
  }
  return needed;
}

bool reads_values(const onnx_operator& row, std::size_t input) {
  return std::ranges::count(row.unread_inputs, input) == 0;
}

/// What is lacking, with the first place that needs it and the number of those.
class lack_list {
public:
  void add(const std::string& lack, const std::string& place) {
    ++lacks_.try_emplace(lack, place, 0).first->second.second;
  }

  void check_type(element type, const std::string& place, bool is_constant) {
    if (is_constant ? width_of(type) == 0 : !find_device_type(type))
      add(text("the type ", type_name(type)), place);
  }

  void throw_if_any() const {
    std::string list;
    for (const auto& [lack, uses] : lacks_) {
      detail::append(list, list.empty() ? "" : "; ", lack, " (", uses.first,
                     uses.second > 1 ? text(" and ", uses.second - 1, " more") : "", ')');
    }
    if (!list.empty()) fail("this model needs what tenslet lacks: ", list);
  }

private:
  std::map<std::string, std::pair<std::string, int>> lacks_;
};

std::string lack_of_operator(const node_description& each) {
  constexpr auto control_flow = std::to_array<std::string_view>({"If", "Loop", "Scan"});
  constexpr auto sized_by_data =
      std::to_array<std::string_view>({"NonZero", "NonMaxSuppression", "Unique", "Compress"});
  return text("the operator ", each.type, each.domain.empty() ? "" : text(" of the domain ", each.domain),
              std::ranges::count(control_flow, each.type) != 0    ? ", which is control flow"
              : std::ranges::count(sized_by_data, each.type) != 0 ? ", whose size depends on data"
                                                                  : "");
}

bool is_set(const node_description& each, std::string_view name) {
  const auto found = each.attributes.find(name);
  return found != each.attributes.end() && found->second.integers != dimensions{0};
}

void check_attributes(const node_description& each, bool is_constant, lack_list& lacks) {
  const std::string place = title_of(each);
  if (each.opset > newest_opset)
    lacks.add(text("opset ", each.opset, ", which is newer than ", newest_opset), place);
  if (each.opset < 1) lacks.add("operators without an opset", place);
  if (is_set(each, "training_mode")) lacks.add("training mode", place);
  for (const auto& [name, given] : each.attributes) {
    if (given.tensor) lacks.check_type(given.tensor->type(), place, true);
    const bool names_type = name == "to" || name == "output_dtype" || name == "dtype";
    if (names_type && given.integers.size() == 1 && given.integers[0] != 0)
      lacks.check_type(static_cast<element>(given.integers[0]), place, is_constant);
  }
}

}  // namespace

const onnx_operator* find_operator(const node_description& described) {
  static const operator_table table = [] {
    operator_table all;
    for (const auto family :
         {elementwise_operators, quantization_operators, shape_operators, movement_operators,
          indexing_operators, reduction_operators, normalization_operators, product_operators,
          attention_operators, recurrent_operators, window_operators, resize_operators, sampling_operators})
      all.merge(family());
    return all;
  }();
  const auto found = table.find(described.type);
  return described.domain.empty() && found != table.end() ? &found->second : nullptr;
}

void schedule(model_description& model) {
  const producer_table producers = producers_of(model);
  const std::unordered_set<std::string> needed = needed_tensors(model, producers);
  std::erase_if(model.constants, [&](const auto& each) {
    return !needed.contains(each.first) &&
           std::ranges::count(model.inputs, each.first, &port_description::name) == 0;
  });

  // Among the nodes that are ready, the file's order decides.
  std::priority_queue<std::size_t, std::vector<std::size_t>, std::greater<>> ready;
  std::vector<std::vector<std::size_t>> readers(model.nodes.size());
  std::vector<std::size_t> awaited(model.nodes.size());
  for (std::size_t position = 0; position < model.nodes.size(); ++position) {
    node_description& each = model.nodes[position];
    std::ranges::replace_if(
        each.outputs, [&](const std::string& name) { return !needed.contains(name); }, "");
    if (std::ranges::all_of(each.outputs, &std::string::empty)) continue;
    for (const std::string& input : each.inputs) {
      if (input.empty() || producers.at(input) == no_node) continue;
      readers[producers.at(input)].push_back(position);
      ++awaited[position];
    }
    if (awaited[position] == 0) ready.push(position);
  }
  std::vector<node_description> ordered;
  while (!ready.empty()) {
    const std::size_t position = ready.top();
    ready.pop();
    ordered.push_back(std::move(model.nodes[position]));
    for (const std::size_t reader : readers[position]) {
      if (--awaited[reader] == 0) ready.push(reader);
    }
  }
  for (std::size_t position = 0; position < awaited.size(); ++position) {
    if (awaited[position] != 0) fail(title_of(model.nodes[position]), " depends on a cycle of nodes");
  }
  model.nodes = std::move(ordered);
}

void require_support(const model_description& model) {
  lack_list lacks;
  std::unordered_set<std::string> varying;
  for (const auto* ports : {&model.inputs, &model.outputs}) {
    for (const port_description& port : *ports) {
      const bool is_input = ports == &model.inputs;
      if (is_input && model.constants.contains(port.name)) continue;
      if (is_input) varying.insert(port.name);
      const std::string place = text(is_input ? "input '" : "output '", port.name, '\'');
      if (!port.is_tensor) lacks.add("sequences, maps and optional values", place);
      if (port.is_tensor && (is_input || port.type != element::unknown))
        lacks.check_type(port.type, place, false);
    }
  }
  for (const node_description& each : model.nodes) {
    const onnx_operator* row = find_operator(each);
    bool varies = false;
    for (std::size_t number = 0; number < each.inputs.size(); ++number) {
      const auto constant = model.constants.find(each.inputs[number]);
      if (constant != model.constants.end()) lacks.check_type(constant->second.type(), title_of(each), true);
      varies =
          varies || (varying.contains(each.inputs[number]) && (row == nullptr || reads_values(*row, number)));
    }
    if (varies) varying.insert(each.outputs.begin(), each.outputs.end());
    varying.erase("");
    if (row == nullptr) lacks.add(lack_of_operator(each), text("node '", each.name, '\''));
    if (row != nullptr) check_attributes(each, !varies, lacks);
  }
  lacks.throw_if_any();
}

std::set<std::string> tensors_to_fix(const model_description& model) {
  std::set<std::string> wanted;
  for (auto each = model.nodes.rbegin(); each != model.nodes.rend(); ++each) {
    const onnx_operator& row = *find_operator(*each);
    const bool is_wanted =
        std::ranges::any_of(each->outputs, [&](const std::string& name) { return wanted.contains(name); });
    for (std::size_t number = 0; number < each->inputs.size(); ++number) {
      const bool is_needed =
          std::ranges::count(row.constant_inputs, number) != 0 || (is_wanted && reads_values(row, number));
      if (is_needed && !each->inputs[number].empty()) wanted.insert(each->inputs[number]);
    }
  }
  return wanted;
}

}  // namespace tenslet::onnx_import
