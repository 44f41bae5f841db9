// Permutes and reshapes that only rename axes.
#include "building.hpp"

namespace graph_tests {

namespace {

lines planned(const graph& net, const compile_options& options = {}, const device_info& device = a_gpu) {
  return work_of(detail::run_passes(network_of(net), device, options));
}

/// Where each element lies, in logical order.
std::vector<std::int64_t> places_of(const descriptor& tensor) {
  std::vector<std::int64_t> places;
  reference::for_each_index(tensor.extents,
                            [&](const shape& at) { places.push_back(offset_of(tensor, at)); });
  return places;
}

/// So many elements, on 4 to 6 axes.
shape random_extents(std::mt19937& random, std::initializer_list<std::int64_t> factors) {
  shape extents = shape::filled(static_cast<std::size_t>(draw(random, 4, 6)), 1);
  for (const std::int64_t factor : factors) extents[random() % extents.size()] *= factor;
  return extents;
}

}  // namespace

TEST_CASE("a reshaped view has the same elements in the same order") {
  std::mt19937 random = seeded(1);
  int views = 0, refusals = 0;
  for (int round = 0; round < 300; ++round) {
    const shape from = random_extents(random, {2, 2, 3, 5}), to = random_extents(random, {2, 2, 3, 5});
    std::vector<axis> order;
    order.reserve(from.size());
    for (std::size_t position = 0; position < from.size(); ++position)
      order.push_back(detail::axis_at(position, from.size()));
    std::swap(order[random() % order.size()], order[random() % order.size()]);
    descriptor tensor{
        f32{}, detail::layout_of(order), from, {.pad_end = shape::filled(from.size(), 0), .offset = 3}};
    tensor.spacing.pad_end[random() % from.size()] = draw(random, 0, 1);
    const std::optional<descriptor> view = detail::reshaped_view(tensor, to, planar_layout(to.size()));
    ++(view ? views : refusals);
    if (view) CHECK(places_of(*view) == places_of(tensor));
  }
  CHECK(std::min(views, refusals) > 50);
}

TEST_CASE("attention reads a projection where it lies, and writes the next one's input") {
  graph net;
  const value all = net.add(matmul(planar({1, 1, 32, 96})), net.input("x", planar({1, 2, 5, 32})));
  const value split = net.add(permute({2, 0, 3, 1, 4}), net.add(reshape({2, 5, 3, 4, 8}), all));
  std::vector<value> sides;
  for (const std::int64_t side : {0, 1, 2})
    sides.push_back(
        net.add(reshape({2, 4, 5, 8}), net.add(crop({{side, 0, 0, 0, 0}, {1, 2, 4, 5, 8}}), split)));
  const value tokens = net.add(permute({0, 2, 1, 3}), net.add(attention(), sides, {"attention"}));
  net.output("y", net.add(matmul(planar({1, 1, 32, 32})), net.add(reshape({1, 2, 5, 32}), tokens)));

  const network made = detail::run_passes(network_of(net), a_gpu, {});
  CHECK(work_of(made) == lines{"matmul", "attention", "matmul"});
  const descriptor& keys = made.tensor(node_named(made, "attention").inputs[1]);
  CHECK(offset_of(keys, {1, 2, 3, 4}) - offset_of(input_of(made, "attention"), {0, 0, 0, 0}) ==
        (5 + 3) * 96 + 32 + 2 * 8 + 4);
  CHECK(planned(net, {.in_place = false}).size() == 13);
}

TEST_CASE("the steps after a permute join the product before it, with or without a halo") {
  graph net;
  const value x = convolved(net, net.input("x", planar({1, 3, 6, 6})), 16, 1);
  const value last = net.add(permute({0, 2, 3, 1}), convolved(net, x, 16, 3));
  const value back = net.add(permute({0, 3, 1, 2}), net.add(matmul(planar({1, 1, 16, 16})), last));
  const value scaled = net.add(multiply(detail::bound_tensor{planar({1, 16, 1, 1})}), back);
  net.output("y", convolved(net, net.add(elementwise(binary::sum), {x, scaled}), 8, 3));
  for (const bool padding : {false, true}) {
    CHECK(planned(net, {.padding = padding, .reuse = false}) ==
          lines{"convolution", "convolution", "matmul | multiply | add", "convolution"});
  }
}

TEST_CASE("a view that would slow its reader down stays a copy") {
  const auto reading = [](const shape& order, std::int64_t features) {
    graph net;
    const value moved =
        net.add(permute(order), net.add(softmax(), net.input("x", planar({1, 4, 4, features}))));
    net.output("y", order[1] == 3 ? convolved(net, moved, 8, 1) : net.add(softmax(), moved));
    return detail::run_passes(network_of(net), a_gpu, {});
  };
  CHECK(work_of(reading({0, 2, 1, 3}, 16)) == lines{"softmax", "softmax"});
  CHECK(work_of(reading({0, 1, 3, 2}, 16)) == lines{"softmax", "permute", "softmax"});
  // The convolution wants aligned pixels, so it is the producer that gets the view.
  const network ragged = reading({0, 3, 1, 2}, 13);
  REQUIRE(work_of(ragged) == lines{"softmax", "convolution"});
  CHECK(detail::has_aligned_runs(ragged.tensor(ragged.nodes[1].inputs[0]), 8));
}

TEST_CASE("between two of the caller's tensors, one copy is left") {
  graph net;
  const value blocks = net.add(reshape({1, 2, 2, 3, 4, 8}), net.input("x", planar({1, 4, 12, 8})));
  net.output("y", net.add(reshape({1, 6, 8, 8}), net.add(permute({0, 1, 3, 2, 4, 5}), blocks), {"last"}));
  const network made = detail::run_passes(network_of(net), a_gpu, {});
  CHECK(work_of(made) == lines{"reshape"});
  CHECK(kernel_of(made, "last", a_gpu) == "reshape_view");
}

}  // namespace graph_tests
