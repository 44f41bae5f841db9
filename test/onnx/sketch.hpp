// Small models, written in the test itself.
#pragma once

#include <algorithm>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include <tenslet/onnx/description.hpp>

#include "session.hpp"
#include "support/guarded_tensor.hpp"
#include "tensors.hpp"

namespace onnx_tests {

using Catch::Matchers::ContainsSubstring;
using tenslet::precision;
using tenslet::onnx_import::attribute;
using tenslet::onnx_import::element;
using numbers = std::vector<double>;

inline attribute integers(const onnx_shape& list) { return {.integers = list}; }
inline attribute integer(std::int64_t number) { return integers({number}); }
inline attribute real(double number) { return {.reals = {number}}; }
inline attribute word(const std::string& text) { return {.words = {text}}; }
inline attribute type(element named) { return integer(static_cast<int>(named)); }

/// Multiples of 1/64 between -2 and 2, which every float type holds.
inline numbers noise(const onnx_shape& extents, unsigned seed = 1) {
  std::mt19937 random(seed);
  numbers drawn(static_cast<std::size_t>(tenslet::onnx_import::count_of(extents)));
  for (double& each : drawn) each = static_cast<double>(random() % 256) / 64 - 2;
  return drawn;
}

struct outcome {
  std::vector<onnx_tensor> outputs;
  std::string plan;

  numbers first() const { return numbers_of(outputs.at(0)); }

  /// How often the plan has the words.
  int count(std::string_view words) const {
    int found = 0;
    for (std::size_t at = plan.find(words); at != std::string::npos; at = plan.find(words, at + 1)) ++found;
    return found;
  }
};

/// Tensors go by the names that its functions return.
class sketch {
public:
  explicit sketch(std::int64_t opset = 21) : opset_(opset) {}

  std::string input(data_type kind, const onnx_shape& extents, const numbers& values) {
    feeds.push_back(tensor_of(next_name(), kind, extents, values));
    described.inputs.push_back({feeds.back().name, true, tenslet::onnx_import::element_of(kind), extents});
    return feeds.back().name;
  }
  std::string input(const onnx_shape& extents) {
    return input(data_type::f32, extents, noise(extents, names_));
  }

  std::string constant(element kind, const onnx_shape& extents, const numbers& values) {
    return described.constants.emplace(next_name(), array::of_reals(kind, extents, values)).first->first;
  }
  std::string weights(const onnx_shape& extents) {
    return constant(element::f32, extents, noise(extents, names_));
  }
  std::string scalar(double number) { return constant(element::f32, {}, {number}); }
  std::string list(const numbers& entries) { return constant(element::i64, {std::ssize(entries)}, entries); }

  std::string operator()(const std::string& kind, std::vector<std::string> inputs,
                         decltype(tenslet::onnx_import::node_description::attributes) attributes = {}) {
    std::string name = next_name();
    described.nodes.push_back({name, "", kind, opset_, std::move(inputs), {name}, std::move(attributes)});
    return name;
  }

  tenslet::onnx_model model(const std::vector<std::string>& outputs) const {
    tenslet::onnx_import::model_description whole = described;
    for (const std::string& name : outputs) whole.outputs.push_back({name});
    return tenslet::onnx_model(std::move(whole));
  }

  outcome run_all(const std::vector<std::string>& outputs, precision stored = precision::declared) const {
    const examples::session built(support::test_context(), model(outputs), feeds, {.precision = stored});
    built.run();
    return {built.read_outputs(), built.network().plan()};
  }
  outcome run(const std::string& output, precision stored = precision::declared) const {
    return run_all({output}, stored);
  }

  tenslet::onnx_import::model_description described;
  std::vector<onnx_tensor> feeds;

private:
  std::string next_name() { return "t" + std::to_string(names_++); }

  std::int64_t opset_;
  unsigned names_ = 0;
};

/// Each is within `distance` of the wanted number.
inline void check_near(const numbers& found, const numbers& wanted, double distance) {
  REQUIRE(found.size() == wanted.size());
  for (std::size_t index = 0; index < found.size(); ++index) {
    if (std::abs(found[index] - wanted[index]) <= distance) continue;
    FAIL_CHECK("element " << index << " is " << found[index] << ", not " << wanted[index]);
    return;
  }
}

}  // namespace onnx_tests
