// Spelt-out layers run as one operator, and f16 keeps what they compute inside.
#include <cmath>
#include <limits>
#include <numbers>

#include "sketch.hpp"

namespace onnx_tests {
namespace {

/// The values have a few roundings to f16, and lie below 2.
constexpr double half_distance = 0x1p-8;

/// An input of the model, as a layer in f16 gives it.
std::string from_layer(sketch& model, const numbers& values) {
  return model("MatMul", {model.input(data_type::f32, {1, 1}, {1}),
                          model.constant(element::f32, {1, std::ssize(values)}, values)});
}

}  // namespace

TEST_CASE("a spelt-out layer norm survives f16, recognised or not", "[long]") {
  sketch model(16);
  const bool is_usual = GENERATE(true, false);
  const auto mean = [&](const std::string& input) {
    return model("ReduceMean", {input}, {{"axes", integers({-1})}});
  };
  const std::string input = from_layer(model, {400, 0, 0, 0}), centred = model("Sub", {input, mean(input)});
  const std::string variance =
      model("Add", {mean(model("Pow", {centred, model.scalar(2)})), model.scalar(1e-5)});
  const outcome found = model.run(
      model("Div",
            {centred, is_usual ? model("Sqrt", {variance}) : model("Pow", {variance, model.scalar(0.5)})}),
      precision::f16);
  const double root = std::numbers::sqrt3;
  check_near(found.first(), {root, -1 / root, -1 / root, -1 / root}, half_distance);
  CHECK(found.count(": normalize") == (is_usual ? 1 : 0));
  CHECK(found.count(": reduce") == (is_usual ? 0 : 2));
}

TEST_CASE("RMS, L2 and group norms are recognised", "[long]") {
  sketch model(16);
  const std::string input = model.input(data_type::f32, {1, 4, 1}, {3, 4, 0, 12});
  const auto check_one_norm = [&](const std::string& output, const numbers& wanted) {
    const outcome found = model.run(output);
    check_near(found.first(), wanted, 1e-6);
    CHECK(found.count(": normalize") == 1);
    CHECK(found.count(": reduce") == 0);
  };
  const std::string mean_square =
      model("ReduceMean", {model("Mul", {input, input})}, {{"axes", integers({1})}});
  check_one_norm(
      model("Mul", {input, model("Div", {model.scalar(1),
                                         model("Sqrt", {model("Add", {mean_square, model.scalar(6.75)})})})}),
      {3.0 / 7, 4.0 / 7, 0, 12.0 / 7});
  const std::string length =
      model("Clip", {model("ReduceL2", {input}, {{"axes", integers({1})}}), model.scalar(1e-12)});
  check_one_norm(model("Div", {input, model("Expand", {length, model("Shape", {input})})}),
                 {3.0 / 13, 4.0 / 13, 0, 12.0 / 13});
  const std::string groups = model("Reshape", {input, model.list({1, 2, -1})});
  check_one_norm(
      model("InstanceNormalization",
            {groups, model.constant(element::f32, {2}, {1, 1}), model.constant(element::f32, {2}, {0, 0})},
            {{"epsilon", real(0)}}),
      {-1, 1, -1, 1});
}

TEST_CASE("GELU is recognised in any order of its factors, and only with its own constants", "[long]") {
  sketch model;
  const numbers values{-1, 0.5, 2};
  const std::string x = model.input(data_type::f32, {3}, values), half = model.scalar(0.5),
                    one = model.scalar(1);
  const double divisor = GENERATE(std::sqrt(2.0), 1.41);
  const std::string gate = model("Add", {model("Erf", {model("Div", {x, model.scalar(divisor)})}), one});
  numbers wanted;
  for (const double each : values) wanted.push_back(each * (1 + std::erf(each / divisor)) / 2);
  for (const std::string& output :
       {model("Mul", {model("Mul", {x, gate}), half}), model("Mul", {x, model("Mul", {half, gate})}),
        model("Mul", {gate, model("Mul", {x, half})})}) {
    const outcome found = model.run(output);
    check_near(found.first(), wanted, 1e-6);
    CHECK(found.count("erf") == (divisor == 1.41 ? 1 : 0));
  }

  const std::string cubic =
      model("Add", {x, model("Mul", {model.scalar(0.044715), model("Pow", {x, model.scalar(3)})})});
  const std::string tanh =
      model("Tanh", {model("Mul", {cubic, model.scalar(std::sqrt(2 / std::numbers::pi))})});
  CHECK(model.run(model("Mul", {model("Mul", {half, x}), model("Add", {one, tanh})})).count("gelu_tanh") ==
        1);
}

TEST_CASE("spelt-out attention runs as one operator, and gives what its nodes give", "[long]") {
  sketch model;
  const auto heads = [&](const onnx_shape& order) {
    return model("Transpose", {model.input({2, 5, 3, 8})}, {{"perm", integers(order)}});
  };
  const std::string queries = heads({0, 2, 1, 3}), keys = heads({0, 2, 3, 1}), values = heads({0, 2, 1, 3});
  const std::string scores = model(
      "Add",
      {model("Div", {model("MatMul", {model("Mul", {queries, model.scalar(0.5)}), keys}), model.scalar(2)}),
       model.weights({3, 5, 5})});
  const std::string windows =
      model("Add", {model("Reshape", {scores, model.list({1, 2, 3, 5, 5})}), model.weights({2, 1, 5, 5})});
  const std::string hidden = model("Where", {model.input(data_type::boolean, {5}, {0, 1, 0, 0, 1}),
                                             model.scalar(-std::numeric_limits<double>::infinity()),
                                             model("Reshape", {windows, model.list({2, 3, 5, 5})})});
  const std::string shares = model("Softmax", {hidden});
  const auto weighed = [&](const std::string& by) {
    return model.run(model("Transpose", {model("MatMul", {by, values})}, {{"perm", integers({0, 2, 1, 3})}}));
  };
  const outcome fused = weighed(shares), separate = weighed(model("Relu", {shares}));
  CHECK(fused.count(": attention") == 1);
  CHECK(fused.count(": matmul") + fused.count(": softmax") + fused.count(": permute") == 0);
  CHECK(separate.count(": softmax") == 1);
  check_near(fused.first(), separate.first(), 1e-5);
}

TEST_CASE("f16 keeps large integers, masks and sums of products", "[long]") {
  sketch model;
  const std::string large =
      model("Cast", {model.input(data_type::i32, {2}, {70'000, 140'000})}, {{"to", type(element::f32)}});
  check_near(
      model.run(model("Div", {model("Sub", {large, model("ReduceMin", {large})}), large}), precision::f16)
          .first(),
      {0, 0.5}, half_distance);
  check_near(model
                 .run(model("Softmax", {model("Add", {from_layer(model, {1, 2}), model.scalar(-1e9)})}),
                      precision::f16)
                 .first(),
             {0.5, 0.5}, half_distance);
  const std::string row = from_layer(model, {300, 400}),
                    length = model("Sqrt", {model("MatMul", {row, model("Transpose", {row})})});
  check_near(model.run(model("Div", {row, length}), precision::f16).first(), {0.6, 0.8}, half_distance);
}

TEST_CASE("f16 keeps the digits of an image's mean", "[long]") {
  sketch model;
  const std::string image = model("Reshape", {from_layer(model, {100, 100.0625}), model.list({1, 1, 1, 2})});
  const std::string centred = model("Sub", {image, model("ReduceMean", {image, model.list({2, 3})})});
  CHECK(model.run(centred, precision::f16).first() == numbers{-0.03125, 0.03125});
}

}  // namespace onnx_tests
