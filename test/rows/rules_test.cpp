// The refusals, the forms of a call, and what a graph makes of these operators.
#include "graph/building.hpp"
#include "rows/rows_checks.hpp"

using namespace rows_tests;
using graph_tests::lines;
using graph_tests::planar;

TEST_CASE("bad parameters of a row operator are refused with their values") {
  const descriptor a = planar({2, 6, 3, 4}), two = planar({2, 6, 3, 2}), empty = planar({2, 0, 3, 4});
  const auto refusal = [&](const auto& what) { return validate(what, a, a).reason(); };
  CHECK_THAT(refusal(log_softmax({.axis = -5})),
             ContainsSubstring("log_softmax: a tensor of rank 4 has no axis -5"));
  CHECK_THAT(refusal(reduce<reduction::sum>({{1, -3}})), ContainsSubstring("name axis 1 twice"));
  CHECK_THAT(refusal(reduce<reduction::sum>({{1}})), ContainsSubstring("not {2, 1, 3, 4}"));
  CHECK_THAT(refusal(reduce(static_cast<reduction>(9))), ContainsSubstring("unknown mode"));
  CHECK_THAT(refusal(normalize(static_cast<normalization>(5))), ContainsSubstring("unknown mode"));
  CHECK_THAT(refusal(normalize<normalization::group>({.groups = 4})),
             ContainsSubstring("6 features cannot be split into 4"));
  CHECK_THAT(refusal(normalize<normalization::group>()), ContainsSubstring("into 0 groups"));
  CHECK_THAT(refusal(normalize<normalization::layer>({.groups = 2})),
             ContainsSubstring("layer takes no groups"));
  CHECK_THAT(refusal(normalize<normalization::instance>({.axes = {1}})),
             ContainsSubstring("instance takes no axes"));
  CHECK_THAT(refusal(normalize<normalization::rms>({.epsilon = -1})), ContainsSubstring("but is -1"));
  CHECK_THAT(refusal(normalize<normalization::rms>({.scale = {1, 2}})), ContainsSubstring("6 features"));
  CHECK_THAT(validate(argmax(), empty, planar({2, 1, 3, 4})).reason(), ContainsSubstring("is empty"));
  CHECK_THAT(validate(top_k({5}), {a}, {a, a}).reason(), ContainsSubstring("cannot take 5 elements"));
  CHECK_THAT(validate(top_k({2}), {a}, {two, two}).reason(), ContainsSubstring("i32 or i64, not f32"));
  CHECK_THAT(validate(top_k({2}), {a}, {two, planar(a.extents, i32{})}).reason(),
             ContainsSubstring("indices' extents"));
}

TEST_CASE("element-wise functions refuse what they cannot take") {
  const descriptor a = planar({1, 2, 3, 4}), b = planar({1, 2, 5, 4}), mask = planar(a.extents, boolean{});
  CHECK_THAT(validate(elementwise(binary::sum), {a, b}, {a}).reason(), ContainsSubstring("do not broadcast"));
  CHECK_THAT(validate(elementwise(static_cast<binary>(23)), {a, a}, {a}).reason(),
             ContainsSubstring("unknown function"));
  CHECK_THAT(validate(elementwise(binary::bit_or), {a, mask}, {a}).reason(),
             ContainsSubstring("bit_or takes integers, not f32"));
  CHECK_THAT(validate(where(), {a, a, a}, {a}).reason(), ContainsSubstring("must be boolean"));
  CHECK_THAT(validate(where(), {mask, a, b}, {a}).reason(), ContainsSubstring("do not broadcast"));
}

TEST_CASE("a graph gives each result a type that holds it") {
  graph net;
  const auto halves = net.input("halves", planar({1, 300, 2, 2}, f16{})),
             bytes = net.input("bytes", planar({1, 300, 2, 2}, u8{}));
  const auto mask = net.add(elementwise(binary::less), {halves, bytes});
  CHECK(mask.type() == data_type::boolean);
  CHECK(net.add(where(), {mask, halves, halves}).type() == data_type::f16);
  CHECK(net.add(where(), {mask, bytes, bytes}).type() == data_type::u8);
  CHECK(net.add(reduce<reduction::minimum>(), mask).type() == data_type::boolean);
  CHECK(net.add(reduce<reduction::sum>({{1}}), bytes).type() == data_type::u32);
  CHECK(net.add(reduce<reduction::mean>(), bytes).type() == data_type::f32);
  CHECK(net.add(argmax(), halves).type() == data_type::i64);
  CHECK(net.second_output(net.add(top_k({1}), halves)).type() == data_type::i64);
}

TEST_CASE("a graph fuses either side of a difference or a quotient into a norm") {
  graph net;
  const auto x = net.input("x", planar({1, 3, 2, 8})), one = net.input("one", planar({1, 1, 1, 1}));
  const auto rest =
      net.add(elementwise(binary::difference), {one, net.add(normalize<normalization::layer>(), x)});
  net.output("y", net.add(elementwise(binary::quotient), {one, rest}));
  CHECK(graph_tests::work_of(detail::run_passes(network_of(net), graph_tests::a_gpu, {})) ==
        lines{"normalize | subtract_from | divide_into"});
}

TEST_CASE("tagged tensors take the direct calls", "[kernels]") {
  const tensor<f32, bfyx> x(test_context(), {1, 2, 1, 2}), y(test_context(), x.extents());
  x.write({1, 5, 16, 0});
  normalize<normalization::layer>(x, y, {.epsilon = 0, .scale = {2, 3}, .bias = 10});
  CHECK(y.read() == std::vector<float>{8, 12, 13, 7});

  const any_tensor mask = evaluate(elementwise(binary::greater), {y, x}, boolean{}, bfyx{});
  CHECK(tensor<boolean, bfyx>(mask).read() == std::vector<std::uint8_t>{1, 1, 0, 1});
  const tensor<boolean, bfyx> truths(test_context(), x.extents());
  reorder(x, truths);
  CHECK(truths.read() == std::vector<std::uint8_t>{1, 1, 1, 0});
  CHECK_THAT(explain(elementwise(binary::greater), {y, x}, mask), ContainsSubstring("elementwise(greater)"));
}
