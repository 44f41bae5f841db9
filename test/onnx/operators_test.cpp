// What ONNX's own cases leave out.
#include <cmath>
#include <limits>

#include "sketch.hpp"

namespace onnx_tests {

TEST_CASE("integers follow ONNX, on the device and as constants", "[long]") {
  sketch model;
  const bool as_constants = GENERATE(false, true);
  const auto given = [&](data_type kind, const numbers& values) {
    return as_constants ? model.constant(tenslet::onnx_import::element_of(kind), {std::ssize(values)}, values)
                        : model.input(kind, {std::ssize(values)}, values);
  };
  const std::string wide = given(data_type::i32, {-16777217, 16777217}),
                    bytes = given(data_type::i8, {-128, 7}), small = given(data_type::i32, {1, 2});
  const std::string divisors = given(data_type::i8, {-1, -2});
  const outcome found =
      model.run_all({model("Relu", {wide}), model("Abs", {wide}), model("Neg", {bytes}),
                     model("Abs", {bytes}), model("ReduceMean", {small}), model("Div", {bytes, divisors}),
                     model("Mod", {bytes, divisors}), model("Mul", {wide, wide})});
  const std::vector<numbers> wanted{{0, 16777217}, {16777217, 16777217}, {-128, -7}, {-128, 7},
                                    {1},           {-128, -3},           {0, -1},    {33554433, 33554433}};
  for (std::size_t number = 0; number < wanted.size(); ++number)
    CHECK(numbers_of(found.outputs[number]) == wanted[number]);
}

TEST_CASE("constants give what the kernels give", "[long]") {
  sketch model;
  const auto result = [&](const std::string& output) { return model.run(output).first(); };
  const std::string large = model.list({0x1p62, 0x1p62, 5});
  for (const char* reduction : {"ReduceSum", "ReduceProd"})
    CHECK(array_of(model.run(model(reduction, {large})).outputs[0]).integers() == onnx_shape{INT64_MAX});
  CHECK(std::signbit(result(model("Mod", {model.scalar(4), model.scalar(-2)}))[0]));
  const std::string half = model.constant(element::f16, {1}, {60'000});
  CHECK(result(model("Cast", {model("Mean", {half, half})}, {{"to", type(element::f32)}})) ==
        numbers{60'000});
}

TEST_CASE("QuantizeLinear divides in the type of its scale", "[long]") {
  sketch model;
  CHECK(model
            .run(model("QuantizeLinear",
                       {model.input(data_type::f16, {1}, {0.45}), model.constant(element::f16, {}, {0.1})}))
            .first() == numbers{4});
}

TEST_CASE("Resize rounds once, and picks the neighbours that ONNX Runtime picks", "[long]") {
  sketch model;
  const std::string pixels = model.input(data_type::u8, {1, 2, 2, 1}, {0, 255, 255, 0});
  const std::string row = model.input(data_type::f32, {1, 1, 20},
                                      {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19});
  numbers cubic =
      model.run(model("Resize", {pixels, "", "", model.list({1, 4, 4, 1})}, {{"mode", word("cubic")}}))
          .first();
  cubic.resize(4);
  CHECK(cubic == numbers{0, 43, 212, 255});
  CHECK(model
            .run(model(
                "Resize", {row, "", model.constant(element::f32, {3}, {1, 1, 0.2})},
                {{"coordinate_transformation_mode", word("asymmetric")}, {"nearest_mode", word("floor")}}))
            .first() == numbers{0, 5, 10, 15});
}

TEST_CASE("any operator may take part in shape arithmetic", "[long]") {
  sketch model;
  const std::string data = model.input({2, 6}), extents = model("Shape", {data});
  const std::string total =
      model("Cast", {model("ReduceL1", {model("Cast", {extents}, {{"to", type(element::f32)}})})},
            {{"to", type(element::i64)}});
  const std::string wanted = model("Concat", {model("ReduceMax", {extents}), total}, {{"axis", integer(0)}});
  CHECK(model.run(model("ConstantOfShape", {wanted})).outputs[0].extents == onnx_shape{6, 8});
}

TEST_CASE("an index out of range reads and writes nothing", "[long]") {
  sketch model;
  const numbers wild{1, 2, -3, 1e15};
  const std::string data = model.input(data_type::f32, {2, 2}, {1, 2, 3, 4}),
                    indices = model.input(data_type::i64, {4}, wild);
  const std::string tuples = model.input(data_type::i64, {3, 2}, {0, 2, 1, -3, -1, 0}),
                    updates = model.input(data_type::f32, {3}, {7, 8, 9});
  CHECK(model.run(model("Gather", {data, indices})).first() == numbers{3, 4, 0, 0, 0, 0, 0, 0});
  CHECK(model.run(model("GatherND", {data, tuples})).first() == numbers{0, 0, 3});
  CHECK(model.run(model("ScatterND", {data, tuples, updates})).first() == numbers{1, 2, 9, 4});
  CHECK_THROWS_WITH(model.run(model("Gather", {data, model.list(wild)})),
                    ContainsSubstring("the index 2 is outside an axis of 2"));
  const std::string known = model.constant(element::i64, {3, 2}, {0, 1, 1, 1, 0, 1});
  CHECK(model.run(model("ScatterND", {data, known, updates})).first() == numbers{1, 9, 3, 8});
}

TEST_CASE("a constant index out of range is an error, unless a loss ignores it") {
  sketch model;
  CHECK_THROWS_WITH(model.run(model("GatherElements", {model.input({2}), model.list({0, 5})})),
                    ContainsSubstring("the index 5 is outside an axis of 2"));
  const std::string losses = model("NegativeLogLikelihoodLoss",
                                   {model.constant(element::f32, {2, 2}, {-1, -2, -3, -4}),
                                    model.list({1, -100}), model.constant(element::f32, {2}, {1, 3})},
                                   {{"ignore_index", integer(-100)}, {"reduction", word("none")}});
  CHECK(model.run(losses).first() == numbers{6, 0});
}

TEST_CASE("a scatter's integers wrap, however many updates meet", "[long]") {
  sketch model;
  CHECK(model
            .run(model("ScatterElements",
                       {model.constant(element::i8, {1}, {-100}), model.list({0, 0}),
                        model.constant(element::i8, {2}, {100, 100})},
                       {{"reduction", word("add")}}))
            .first() == numbers{100});
}

TEST_CASE("AffineGrid puts an axis of extent 1 at 0, and RoiAlign says why it lacks a maximum", "[long]") {
  sketch model;
  const std::string identity = model.constant(element::f32, {1, 2, 3}, {1, 0, 0, 0, 1, 0});
  CHECK(model.run(model("AffineGrid", {identity, model.list({1, 1, 1, 2})}, {{"align_corners", integer(1)}}))
            .first() == numbers{-1, 0, 1, 0});
  CHECK_THROWS_WITH(
      model.run(model("RoiAlign", {model.input({1, 1, 2, 2}), model.input({1, 4}), model.list({0})},
                      {{"mode", word("max")}})),
      ContainsSubstring("lacks the mode 'max', on whose meaning"));
}

TEST_CASE("in RoiAlign, an infinity or a NaN reaches only the regions that sample it", "[long]") {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  sketch model;
  const std::string images =
      model.input(data_type::f32, {2, 1, 1, 4}, {NAN, 1, 2, 3, infinity, 5, 6, -infinity});
  const std::string regions =
      model.input(data_type::f32, {5, 4}, {0, 0, 2, 1, 2, 0, 4, 1, 0, 0, 2, 1, 2, 0, 4, 1, 1, 0, 3, 1});
  const numbers found = model.run(model("RoiAlign", {images, regions, model.list({0, 0, 1, 1, 1})})).first();
  CHECK(std::isnan(found.at(0)));
  CHECK(numbers(found.begin() + 1, found.end()) == numbers{2.5, infinity, -infinity, 5.5});
}

TEST_CASE("ReduceL2 of integers is the exact root, rounded down", "[long]") {
  const bool as_constant = GENERATE(false, true);
  const numbers pairs{0, 0, 1, 1, 3, -4, 16777217, 0, 300000003, 400000004, 300000003, 400000003, 0x1p40, 0};
  sketch model;
  const std::string given =
      as_constant ? model.constant(element::i64, {7, 2}, pairs) : model.input(data_type::i64, {7, 2}, pairs);
  const numbers found = model.run(model("ReduceL2", {given, model.list({1})})).first();
  CHECK(numbers(found.begin(), found.end() - 1) == numbers{0, 1, 5, 16777217, 500000005, 500000004});
  CHECK(std::abs(found.back() / 0x1p40 - 1) < 0x1p-21);  // OpenCL's root is within 3 units in the last place.
  CHECK(model.run(model("ReduceL2", {model.input(data_type::i32, {2}, {2e9, 2e9})})).first() ==
        numbers{INT32_MAX});
}

TEST_CASE("a mask of length 1 serves all keys in opset 23, and only the first from 24 on", "[long]") {
  const std::int64_t opset = GENERATE(23, 24);
  sketch model(opset);
  const auto tokens = [&](const numbers& values) {
    return model.constant(element::f32, {1, 1, std::ssize(values), 1}, values);
  };
  check_near(
      model.run(model("Attention", {tokens({0}), tokens({0, 0}), tokens({2, 4}), tokens({0})})).first(),
      {opset == 23 ? 3.0 : 2.0}, 1e-6);
}

TEST_CASE("Einsum takes diagonals, ellipses and several inputs", "[long]") {
  sketch model;
  const std::string square = model.input(data_type::f32, {2, 2}, {1, 2, 3, 4}),
                    row = model.input(data_type::f32, {2}, {1, 10});
  const auto einsum = [&](const std::string& equation, const std::vector<std::string>& inputs) {
    return model.run(model("Einsum", inputs, {{"equation", word(equation)}})).first();
  };
  CHECK(einsum("ii", {square}) == numbers{5});
  CHECK(einsum("ji", {square}) == numbers{1, 3, 2, 4});
  CHECK(einsum("...j, j -> ...", {square, row}) == numbers{21, 43});
  CHECK(einsum("i,ij,k->kj", {row, square, row}) == numbers{31, 42, 310, 420});
  CHECK_THROWS_WITH(einsum("ij->ik", {square}), ContainsSubstring("that no input has"));
}

TEST_CASE("CumSum runs either way, with or without its own element", "[long]") {
  sketch model;
  const std::string data = model.input(data_type::f32, {5}, {1, 2, 3, 4, 5}),
                    axis = model.constant(element::i32, {}, {-1});
  CHECK(model.run(model("CumSum", {data, axis})).first() == numbers{1, 3, 6, 10, 15});
  CHECK(model.run(model("CumSum", {data, axis}, {{"reverse", integer(1)}, {"exclusive", integer(1)}}))
            .first() == numbers{14, 12, 9, 5, 0});
}

TEST_CASE("Pad crops before it wraps, and keeps every digit of its fill", "[long]") {
  sketch model;
  const std::string row = model.input(data_type::i64, {3}, {1, 2, 3});
  CHECK(model.run(model("Pad", {row, model.list({2, -1})}, {{"mode", word("wrap")}})).first() ==
        numbers{1, 2, 1, 2});
  const std::string fill = model("Add", {model.list({0x1p60}), model.list({1})});
  CHECK(array_of(model.run(model("Pad", {row, model.list({1, -2}), fill})).outputs[0]).integers() ==
        onnx_shape{(std::int64_t{1} << 60) + 1, 1});
}

TEST_CASE("a transposition or a gather may have more than six axes", "[long]") {
  sketch model;
  const std::string data = model.input(data_type::f32, {8}, {0, 1, 2, 3, 4, 5, 6, 7});
  const std::string spread = model("Reshape", {data, model.list({1, 2, 1, 1, 2, 1, 1, 2})});
  CHECK(model.run(model("Transpose", {spread}, {{"perm", integers({7, 0, 1, 2, 3, 6, 4, 5})}})).first() ==
        numbers{0, 2, 4, 6, 1, 3, 5, 7});
  CHECK(model.run(model("Gather", {spread, model.list({-1})}, {{"axis", integer(4)}})).first() ==
        numbers{2, 3, 6, 7});
}

TEST_CASE("a quantized model multiplies in 8 bits, with any zero points", "[long]") {
  const bool convolves = GENERATE(true, false), is_symmetric = GENERATE(true, false);
  CAPTURE(convolves, is_symmetric);
  const auto scaled = [](numbers values, double offset) {
    for (double& each : values) each = each * 64 + offset;
    return values;
  };
  sketch model;
  const onnx_shape extents = convolves ? onnx_shape{1, 4, 3, 3} : onnx_shape{3, 4},
                   weight_extents = convolves ? onnx_shape{2, 4, 2, 2} : onnx_shape{2, 4};
  const element kind = is_symmetric ? element::i8 : element::u8;
  const std::string input =
      model("DequantizeLinear", {model.input(data_type::u8, extents, scaled(noise(extents), 128)),
                                 model.scalar(0.5), model.constant(element::u8, {}, {100})});
  const std::string weights =
      model("DequantizeLinear",
            {model.constant(kind, weight_extents, scaled(noise(weight_extents), is_symmetric ? 0 : 128)),
             model.constant(element::f32, {2}, {0.25, 2}),
             model.constant(kind, {2}, is_symmetric ? numbers{0, 0} : numbers{3, 250})},
            {{"axis", integer(0)}});
  const std::string bias = model.weights({2});
  const auto layer = [&](const std::string& source) {
    return convolves ? model("Conv", {source, weights, bias}, {{"pads", integers({1, 0, 0, 1})}})
                     : model("Gemm", {source, weights, bias}, {{"transB", integer(1)}});
  };
  // Every sum is exact in f32, so both ways agree to the last bit. A factor of 1 hides the integers.
  const outcome in_8_bits = model.run(layer(input)),
                in_floats = model.run(layer(model("Mul", {input, model.scalar(1)})));
  CHECK(in_8_bits.first() == in_floats.first());
  CHECK_THAT(in_8_bits.plan,
             ContainsSubstring(convolves ? "convolution" : "matmul") && !ContainsSubstring("t3:"));
}

TEST_CASE("a sum of dequantized values may pass the range of i32", "[long]") {
  constexpr std::int64_t depth = 1 << 17;
  sketch model;
  const auto side = [&](const onnx_shape& extents) {
    return model("DequantizeLinear",
                 {model.constant(element::i8, extents, numbers(depth, -128)), model.scalar(1.0 / 128)});
  };
  CHECK(model.run(model("MatMul", {side({1, depth}), side({depth, 1})})).first() == numbers{depth});
  CHECK(model.run(model("Conv", {side({1, depth, 1}), side({1, depth, 1})})).first() == numbers{depth});
}

}  // namespace onnx_tests
