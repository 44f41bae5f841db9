// Compiled graphs on the device, their reports and their errors.
#include <cstdlib>
#include <new>

#include "building.hpp"

namespace {
thread_local int allocations = 0;
}

void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
  ++allocations;
  return std::malloc(std::max<std::size_t>(bytes, 1));
}
void* operator new(std::size_t bytes) {
  if (void* memory = operator new(bytes, std::nothrow)) return memory;
  throw std::bad_alloc();
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*bytes*/) noexcept { std::free(memory); }

namespace graph_tests {

namespace {

any_tensor holding(const descriptor& tensor, const host_tensor& values) {
  return guarded_tensor(tensor, values).tensor();
}

/// relu(convolution(x)) convolved again, with a window of 3 by 1 that sums its taps.
graph two_sums(const std::string& name) {
  const any_tensor ones = holding(planar({1, 1, 1, 3}), host_tensor({1, 1, 1, 3}, {1, 1, 1}));
  const convolution_parameters same{.auto_pad = auto_pad::same_upper};
  graph net;
  const value first = net.add(convolve(ones, same), net.input("x", planar({1, 1, 1, 4})), {name});
  net.output("y", net.add(convolve(ones, same), net.add(relu(), first, {"gate"}), {"second"}));
  return net;
}

}  // namespace

TEST_CASE("a compiled graph runs many times, on any buffers with its descriptors", "[oclgrind]") {
  const compiled_graph run = two_sums("first").compile(test_context(), {.padding = true});
  const tensor<f32, bfyx> x(test_context(), {1, 1, 1, 4}), y(test_context(), {1, 1, 1, 4}),
      z(test_context(), {1, 1, 1, 4});
  x.write({1.0F, 2.0F, -9.0F, 10.0F});
  run(x, y);
  run(y, z, {}).wait();
  CHECK(y.read() == std::vector{3.0F, 6.0F, 4.0F, 4.0F});
  CHECK(z.read() == std::vector{22.0F, 36.0F, 35.0F, 22.0F});

  const std::vector<node_time> times = run.profile(x, z, 1);
  REQUIRE(times.size() == 2);
  CHECK(times[0].name == "first + gate");
  CHECK_THAT(run.plan(), ContainsSubstring("halo {0, 1} {0, 1}"));
  // The direct kernel has one name with a halo and without. Devices with little local memory get it.
  CHECK_THAT(times[1].kernel, ContainsSubstring("_unchecked") || ContainsSubstring("convolution_direct"));
  CHECK(times[1].seconds > 0);
  CHECK(z.read() == y.read());

  CHECK_THROWS_WITH(run(x, x), ContainsSubstring("overlap"));
  CHECK_THROWS_WITH(run({x, z}, y), ContainsSubstring("has 1 inputs, but was given 2"));
  const tensor<f32, byxf> other(test_context(), {1, 2, 1, 4});
  CHECK_THROWS_WITH(run(x, other),
                    ContainsSubstring("output 0 is f32 bfyx {1, 1, 1, 4}, but was given f32 byxf"));
}

TEST_CASE("a compiled graph runs on any slot of a batch", "[oclgrind]") {
  const compiled_graph run = two_sums("first").compile(test_context(), {.padding = true});
  const tensor<f32, bfyx> x(test_context(), {2, 1, 1, 4}), y(test_context(), x.extents());
  x.write({1.0F, 2.0F, -9.0F, 10.0F, 3.0F, 6.0F, 4.0F, 4.0F});
  const std::int64_t own_bytes = run.scratch_bytes();
  run(x.batch(1), y.batch(0));
  run(x.batch(0), y.batch(1));
  CHECK(y.read() == std::vector{22.0F, 36.0F, 35.0F, 22.0F, 3.0F, 6.0F, 4.0F, 4.0F});
  CHECK(run.scratch_bytes() == own_bytes);

  const auto unaligned = [](const any_tensor& whole) {
    return tensor<f32, bfyx>(test_context(), whole.buffer(), {1, 1, 1, 4}, {.offset = 1});
  };
  run(unaligned(x), unaligned(y), {}).wait();
  CHECK(y.read() == std::vector{22.0F, 3.0F, 7.0F, 20.0F, 17.0F, 6.0F, 4.0F, 4.0F});
}

TEST_CASE("a run allocates nothing") {
  const compiled_graph run = two_sums("first").compile(test_context(), {.padding = true});
  const any_tensor x(test_context(), planar({1, 1, 1, 4})), y(test_context(), planar({1, 1, 1, 4}));
  run(x, y);
  test_context().finish();
  const int before = allocations;
  run(x, y);
  const int after = allocations;
  CHECK(after == before);
}

TEST_CASE("the plan and the drawing show layouts, halos and kernels, and a name stays text") {
  const compiled_graph run = two_sums("a\"];\n evil [x=\"\\N&lt;").compile(test_context(), {.padding = true});
  for (const std::string& report : {run.plan(), run.dot()}) {
    CHECK_THAT(report, ContainsSubstring("f32 bfyx {1, 1, 1, 4}") &&
                           ContainsSubstring("halo {0, 1} {0, 1}") &&
                           ContainsSubstring("convolution | relu") && ContainsSubstring("_unchecked"));
  }
  CHECK(std::ranges::count(run.plan(), '\n') == 7);
  CHECK_THAT(run.dot(), ContainsSubstring(R"(label="a\"];  evil [x=\"\\N&amp;lt; + gate\n)"));
}

TEST_CASE("an error names its node, and leaves the graph as it was") {
  graph net, other;
  const value x = net.input("x", planar({1, 8, 6, 6})), stranger = other.input("x", planar({1, 8, 6, 6}));
  CHECK_THROWS_WITH(net.add(convolve(planar({4, 5, 3, 3})), x, {"stem"}),
                    ContainsSubstring("node 'stem'") && ContainsSubstring("read 5 features"));
  CHECK_THROWS_WITH(net.add(reshape({1, 1, 1, 7}), x), ContainsSubstring("node 'reshape_0'"));
  CHECK_THROWS_WITH(net.add(elementwise(binary::sum), x, {"sum"}), ContainsSubstring("'sum': takes 2 input"));
  CHECK_THROWS_WITH(net.add(relu(), stranger, {"gate"}),
                    ContainsSubstring("'gate'") && ContainsSubstring("another graph"));
  CHECK_THROWS_WITH(net.input("bad", planar({1, -1, 1, 1})), ContainsSubstring("input 'bad'"));
  CHECK_THROWS_WITH(net.output("y", x, planar({1, 8, 6, 5})), ContainsSubstring("output 'y'"));
  CHECK_THROWS_WITH(net.second_output(x),
                    ContainsSubstring("'x' does not come from a node with two outputs"));
  CHECK_THROWS_WITH(net.compile(test_context()), ContainsSubstring("no output"));
  CHECK(network_of(net).nodes.empty());
  CHECK(network_of(net).values.size() == 1);

  net.output("y", convolved(net, x, 8, 1, "weightless"));
  CHECK_THROWS_WITH(net.compile(test_context()),
                    ContainsSubstring("node 'weightless'") && ContainsSubstring("no buffer"));
}

TEST_CASE("a graph of empty tensors does nothing") {
  graph net;
  const value x = net.add(relu(), net.input("x", planar({0, 2, 3, 3})));
  net.output("y", net.add(softmax(), net.add(concat(), {x, x})));
  const compiled_graph run = net.compile(test_context());
  run(any_tensor(test_context(), planar({0, 2, 3, 3})), any_tensor(test_context(), planar({0, 4, 3, 3})));
  CHECK(run.activation_bytes() == 0);
}

TEST_CASE("a graph of 5,000 nodes compiles and runs") {
  // A tap to the right moves the row left, and a tap to the left moves it back.
  const any_tensor leftward = holding(planar({1, 1, 1, 3}), host_tensor({1, 1, 1, 3}, {0, 0, 1}));
  const any_tensor rightward = holding(planar({1, 1, 1, 3}), host_tensor({1, 1, 1, 3}, {1, 0, 0}));
  graph net;
  value last = net.input("x", planar({1, 1, 1, 4}));
  for (int pair = 0; pair < 1250; ++pair) {
    for (const any_tensor& weights : {leftward, rightward})
      last = net.add(relu(), net.add(convolve(weights, {.auto_pad = auto_pad::same_upper}), last));
  }
  net.output("y", last);
  const compiled_graph run = net.compile(test_context());
  const tensor<f32, bfyx> x(test_context(), {1, 1, 1, 4}), y(test_context(), {1, 1, 1, 4});
  x.write({1.0F, 2.0F, -3.0F, 4.0F});
  run(x, y);
  CHECK(y.read() == std::vector{0.0F, 2.0F, 0.0F, 4.0F});
  CHECK(run.activation_bytes() == 2 * detail::arena_alignment);
}

}  // namespace graph_tests
