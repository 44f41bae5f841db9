// A node as its translation sees it: the values of its inputs, and its attributes.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <tenslet/onnx/builder.hpp>
#include <tenslet/onnx/description.hpp>

namespace tenslet::onnx_import {

class node {
public:
  node(builder& model, const node_description& described, std::vector<value> inputs)
      : model_(model), described_(described), inputs_(std::move(inputs)) {}

  /// The same node on other values.
  node with_inputs(std::vector<value> inputs) const { return {model_, described_, std::move(inputs)}; }

  builder& model() const { return model_; }
  const std::string& type() const { return described_.type; }
  std::int64_t opset() const { return described_.opset; }

  std::size_t input_count() const { return inputs_.size(); }
  /// None if it is left out.
  value optional_input(std::size_t number) const {
    return number < inputs_.size() ? inputs_[number] : value();
  }
  value input(std::size_t number) const {
    if (!optional_input(number)) fail("input ", number, " is missing");
    return inputs_[number];
  }
  /// The same, for an operator that has no meaning on integers.
  value float_input(std::size_t number) const {
    if (!is_floating(input(number).type())) fail("it takes floats, not ", type_name(input(number).type()));
    return input(number);
  }
  /// The same, for one that must have the type of `other`.
  value input_like(std::size_t number, value other) const {
    if (input(number).type() != other.type())
      fail("its inputs are of the types ", type_name(other.type()), " and ", type_name(input(number).type()));
    return input(number);
  }
  const array& constant(std::size_t number) const { return input(number).values(); }

  std::size_t output_count() const { return described_.outputs.size(); }
  bool is_read(std::size_t output) const {
    return output < output_count() && !described_.outputs[output].empty();
  }

  bool has(std::string_view name) const { return described_.attributes.contains(name); }
  /// Its lists are empty if the node does not have it.
  const attribute& operator[](std::string_view name) const {
    static const attribute absent;
    return has(name) ? described_.attributes.find(name)->second : absent;
  }

  std::int64_t integer(std::string_view name) const { return only(name, (*this)[name].integers); }
  std::int64_t integer(std::string_view name, std::int64_t otherwise) const {
    return has(name) ? integer(name) : otherwise;
  }
  bool flag(std::string_view name, bool otherwise = false) const {
    return has(name) ? integer(name) != 0 : otherwise;
  }
  double real(std::string_view name, double otherwise) const {
    return has(name) ? only(name, (*this)[name].reals) : otherwise;
  }
  element type_named(std::string_view name, element otherwise) const {
    return integer(name, 0) != 0 ? static_cast<element>(integer(name)) : otherwise;
  }
  /// The attribute `axis`, as a position.
  std::size_t axis(std::int64_t otherwise, std::size_t rank) const {
    return axis_position(integer("axis", otherwise), rank);
  }

  /// Empty if absent. Many lists are an attribute in old opsets, and the input `number` in new ones.
  dimensions integers(std::string_view name, std::size_t number = SIZE_MAX) const {
    return optional_input(number) && !has(name) ? constant(number).integers() : (*this)[name].integers;
  }

  /// What the attribute's word stands for. The first is the default.
  template <class Meaning>
  Meaning choice(std::string_view name,
                 std::initializer_list<std::pair<std::string_view, Meaning>> meanings) const {
    if (!has(name)) return meanings.begin()->second;
    const std::string& word = only(name, (*this)[name].words);
    for (const auto& [known, meaning] : meanings) {
      if (known == word) return meaning;
    }
    fail("tenslet lacks the ", name, " '", word, '\'');
  }

private:
  template <class Entry>
  static const Entry& only(std::string_view name, const std::vector<Entry>& list) {
    if (list.size() != 1) fail("the attribute ", name, " is missing, or of the wrong kind");
    return list[0];
  }

  builder& model_;
  const node_description& described_;
  std::vector<value> inputs_;
};

}  // namespace tenslet::onnx_import
