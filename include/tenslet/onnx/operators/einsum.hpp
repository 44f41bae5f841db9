// Einsum, as a chain of matrix products.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <tenslet/onnx/operators.hpp>
#include <tenslet/onnx/operators/products.hpp>

namespace tenslet::onnx_import {

/// A tensor with a label for each axis.
struct labelled {
  value tensor;
  std::string labels;

  bool has(char label) const { return labels.find(label) != std::string::npos; }

  dimensions axes(std::string_view wanted) const {
    dimensions found;
    for (const char label : wanted) found.push_back(static_cast<std::int64_t>(labels.find(label)));
    return found;
  }

  dimensions extents(std::string_view wanted) const { return picked(tensor.extents(), axes(wanted)); }

  /// Its labels that are, or are not, among `others`.
  std::string among(std::string_view others, bool present = true) const {
    std::string kept = labels;
    std::erase_if(kept,
                  [&](char label) { return (others.find(label) != std::string_view::npos) != present; });
    return kept;
  }

  /// Sums over all other axes.
  labelled only(std::string_view wanted) const {
    const dimensions summed = axes(among(wanted, false));
    if (summed.empty()) return *this;
    return {reshape(reduce(reduction::sum, tensor, summed), extents(among(wanted))), among(wanted)};
  }

  /// The three groups of labels become an axis each.
  value grouped(const std::string& first, const std::string& second, const std::string& third) const {
    return reshape(transpose(tensor, axes(first + second + third)),
                   {count_of(extents(first)), count_of(extents(second)), count_of(extents(third))});
  }
};

/// Takes the diagonal of every two axes with one label.
inline labelled without_repeats(labelled input) {
  for (std::size_t second = input.labels.size(); second-- > 0;) {
    const std::size_t first = input.labels.find(input.labels[second]);
    if (first == second) continue;
    const dimensions& extents = input.tensor.extents();
    const value places = reshape(positions(input.tensor, extents[first]),
                                 replaced(dimensions(extents.size(), 1), first, {extents[first]}));
    input = {reshape(take_along_axis(input.tensor, places, second), replaced(extents, second, {})),
             input.labels.erase(second, 1)};
  }
  return input;
}

/// Sums over the labels that are not `needed` afterwards.
inline labelled contract(labelled left, labelled right, const std::string& needed) {
  left = left.only(right.labels + needed);
  right = right.only(left.labels + needed);
  const labelled shared{{}, left.among(right.labels)};
  const std::string stack = shared.among(needed), depth = shared.among(needed, false);
  const std::string rows = left.among(shared.labels, false), columns = right.among(shared.labels, false);
  const value product =
      matrix_product(left.grouped(stack, rows, depth), right.grouped(stack, depth, columns));
  return {reshape(product, joined(left.extents(stack + rows), right.extents(columns))),
          stack + rows + columns};
}

/// The labels of `count` axes under "...". They are no letters, and count from the right.
inline std::string with_ellipsis(std::string_view given, std::size_t count) {
  std::string labels(given), unnamed;
  for (std::size_t axis = count; axis > 0; --axis) unnamed += static_cast<char>(axis);
  const std::size_t dots = labels.find("...");
  if (dots != std::string::npos) labels.erase(dots, 3);
  if (!std::ranges::all_of(labels,
                           [](char letter) { return (letter | 0x20) >= 'a' && (letter | 0x20) <= 'z'; }))
    fail("'", given, "' in its equation is not a list of letters");
  return dots != std::string::npos ? labels.insert(dots, unnamed) : labels;
}

inline std::vector<labelled> einsum_inputs(const node& each, std::string_view lists) {
  if (std::ranges::count(lists, ',') + 1 != static_cast<std::int64_t>(each.input_count()))
    fail("its equation does not suit ", each.input_count(), " inputs");
  std::vector<labelled> inputs;
  std::map<char, dimensions> sizes;
  while (inputs.size() < each.input_count()) {
    const value tensor = each.input_like(inputs.size(), each.input(0));
    const std::string_view list = lists.substr(0, lists.find(','));
    lists.remove_prefix(std::min(lists.size(), list.size() + 1));
    const std::string labels =
        with_ellipsis(list, tensor.rank() - std::min(tensor.rank(), with_ellipsis(list, 0).size()));
    if (labels.size() != tensor.rank()) fail("'", list, "' in its equation does not suit ", tensor.extents());
    for (std::size_t axis = 0; axis < labels.size(); ++axis)
      sizes[labels[axis]] = broadcast(sizes[labels[axis]], {tensor.extents()[axis]});
    inputs.push_back({tensor, labels});
  }
  for (labelled& input : inputs) {
    dimensions extents;
    for (const char label : input.labels) extents.push_back(sizes[label][0]);
    input = without_repeats({expand(input.tensor, extents), input.labels});
  }
  return inputs;
}

inline value translate_einsum(const node& each) {
  std::string equation = each["equation"].words.empty() ? "" : each["equation"].words[0];
  std::erase(equation, ' ');
  const std::size_t arrow = equation.find("->");
  const std::string lists = equation.substr(0, arrow);
  const std::vector<labelled> inputs = einsum_inputs(each, lists);

  std::string all, once;
  for (const labelled& input : inputs) all += input.labels;
  std::ranges::copy_if(all, std::back_inserter(once),
                       [&](char label) { return label >= 'A' && std::ranges::count(lists, label) == 1; });
  std::ranges::sort(once);
  std::size_t unnamed = 0;
  while (all.find(static_cast<char>(unnamed + 1)) != std::string::npos) ++unnamed;
  const std::string wanted =
      with_ellipsis(arrow == std::string::npos ? "..." + once : equation.substr(arrow + 2), unnamed);

  labelled result = inputs[0];
  for (std::size_t next = 1, used = result.labels.size(); next < inputs.size(); ++next) {
    used += inputs[next].labels.size();
    result = contract(result, inputs[next], wanted + all.substr(used));
  }
  result = result.only(wanted);
  if (result.labels.size() != wanted.size())
    fail("the result in its equation repeats a label, or has one that no input has");
  return transpose(result.tensor, result.axes(wanted));
}

}  // namespace tenslet::onnx_import
