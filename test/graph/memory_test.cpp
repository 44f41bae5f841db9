// Values inside values, and their places in the arenas, without a device.
#include "building.hpp"

namespace graph_tests {

namespace {

/// Replays two runs byte by byte, noting who wrote each byte last. Every read must find the elements of its
/// own value, and every halo that is promised must hold zeros.
class replay {
public:
  explicit replay(const network& net) : net_(net) {
    for (const std::int64_t bytes : net.arenas) writers_.emplace_back(static_cast<std::size_t>(bytes), zero);
    for (int run = 0; run < 2; ++run) {
      for (const detail::node& each : net.nodes) {
        const bool clears = each.call.what->name() == "clear_halo";
        if (!clears) detail::node::for_each_read(each, [&](detail::value_id id) { check_read(id); });
        for (const detail::value_id id : each.outputs) {
          for_each_position(id, [&](std::size_t& writer, bool inside) {
            if (inside != clears) writer = clears ? zero : net.root(id);
          });
        }
        if (!clears) detail::node::for_each_read(each, [&](detail::value_id id) { check_read(id); });
      }
    }
  }

  int faults = 0;

private:
  static constexpr std::size_t zero = detail::no_index;

  void check_read(detail::value_id id) {
    for_each_position(
        id, [&](std::size_t writer, bool inside) { faults += writer != (inside ? net_.root(id) : zero); });
  }

  /// The elements of an inner value, and its halo.
  template <class Visit>
  void for_each_position(detail::value_id id, Visit visit) {
    if (!net_.values[net_.root(id)].is_inner()) return;
    const descriptor& tensor = net_.tensor(id);
    descriptor padded = tensor;
    shape begin = shape::filled(4, 0);
    for (std::size_t axis = 2; axis < 4 && tensor.spacing.zero_padding; ++axis) {
      begin[axis] = std::exchange(padded.spacing.pad_begin[axis], 0);
      padded.extents[axis] += begin[axis] + std::exchange(padded.spacing.pad_end[axis], 0);
    }
    const reference::memory_map places(padded);
    reference::for_each_index(padded.extents, [&](const shape& at) {
      const bool inside = at[2] >= begin[2] && at[2] < begin[2] + tensor.extents[2] && at[3] >= begin[3] &&
                          at[3] < begin[3] + tensor.extents[3];
      visit(writers_[net_.values[id].buffer].at(
                static_cast<std::size_t>(places.offset(at) * size_of(tensor.type))),
            inside);
    });
  }

  const network& net_;
  std::vector<std::vector<std::size_t>> writers_;
};

/// Three stages of bottleneck blocks, as in a ResNet.
graph residual_network(std::int64_t size) {
  graph net;
  value last = convolved(net, net.input("x", planar({1, 3, size, size})), 32, 3);
  for (std::int64_t features = 8; features <= 32; features *= 2) {
    last = convolved(net, last, 4 * features, 1, {}, {.stride = {2, 2}});
    for (int block = 0; block < 3; ++block) {
      const value narrow = convolved(net, net.add(relu(), convolved(net, last, features, 1)), features, 3);
      last =
          net.add(relu(), net.add(elementwise(binary::sum), {last, convolved(net, narrow, 4 * features, 1)}));
    }
  }
  net.output("y", last);
  return net;
}

}  // namespace

TEST_CASE("concat and crop cost nothing, and their parts share the halo") {
  graph net;
  const value x = net.input("x", {f32{}, byxf{}, {1, 8, 6, 6}});
  const value left = convolved(net, x, 8, 1, "left"), right = convolved(net, left, 16, 5, "right");
  const value nested = net.add(concat(), {net.add(concat(), {left, right}), x}, {"whole"});
  net.output("y", convolved(net, net.add(crop({.begin = {0, 8, 0, 0}}), nested), 8, 3, "reader"));
  const network made = detail::run_passes(network_of(net), a_cpu, {});

  // Only the caller's input is copied.
  CHECK(work_of(made) == lines{"convolution", "convolution", "reorder", "convolution"});
  CHECK(output_of(made, "left").spacing.pad_end == shape{0, 24, 2, 2});
  CHECK(output_of(made, "right").spacing.pad_begin == shape{0, 8, 2, 2});
  CHECK(kernel_of(made, "right", a_cpu) == "convolution_panel_unchecked");
  CHECK(kernel_of(made, "reader", a_cpu) == "convolution_panel_unchecked");
  CHECK(made.arenas == std::vector<std::int64_t>{32 * 10 * 10 * 4});
  CHECK(replay(made).faults == 0);
}

TEST_CASE("concats that grow, at either end, share one buffer") {
  for (const bool at_front : {false, true}) {
    graph net;
    std::vector parts{convolved(net, net.input("x", planar({1, 8, 6, 6})), 16, 1)};
    for (int layer = 0; layer < 20; ++layer) {
      const value next = convolved(net, net.add(concat(), parts), 8, 3);
      parts.insert(at_front ? parts.begin() : parts.end(), next);
    }
    net.output("y", convolved(net, net.add(concat(), parts), 8, 1));
    const network made = detail::run_passes(network_of(net), a_cpu, {});
    CHECK(std::ranges::count(work_of(made), "convolution") == 22);
    CHECK(std::ranges::count(work_of(made), "concat") == 0);
    CHECK(detail::arena_bytes(made) <= (176 * 8 * 8 + 8 * 6 * 6) * 4);
    CHECK(replay(made).faults == 0);
  }
}

TEST_CASE("a part that has neighbours where its halo would be keeps its bounds tests") {
  graph net;
  const value x = net.add(relu(), net.input("x", planar({1, 8, 6, 6})));
  net.output("y", convolved(net, net.add(crop({.begin = {0, 0, 2, 0}}), x), 8, 3, "part"));
  net.output("z", convolved(net, x, 8, 3, "whole"));
  const network made = detail::run_passes(network_of(net), a_cpu, {});
  CHECK(kernel_of(made, "part", a_cpu) == "convolution_panel");
  CHECK(kernel_of(made, "whole", a_cpu) == "convolution_panel_unchecked");
}

TEST_CASE("a part that would start inside a block is copied") {
  for (const std::int64_t first : {16, 5}) {
    graph net;
    const value x = net.input("x", planar({1, 8, 6, 6}));
    net.output(
        "y", net.add(softmax(),
                     net.add(concat(), {convolved(net, x, first, 1), convolved(net, x, 7, 1)}, {"concat"})));
    const network made = detail::run_passes(network_of(net), a_cpu, {.layout = b_fs_yx_fsv16{}});
    CHECK(std::ranges::count(made.nodes, "concat", &detail::node::name) == (first == 16 ? 0 : 1));
  }
}

TEST_CASE("memory is reused up to 1.3 times what is alive together, and halos stay zero") {
  for (const device_info& device : {a_cpu, a_gpu}) {
    const network made = detail::run_passes(network_of(residual_network(32)), device, {.padding = true});
    CHECK(replay(made).faults == 0);
    CHECK(10 * detail::arena_bytes(made) <= 13 * detail::live_bytes(made));
    CHECK(std::ranges::count(work_of(made), "clear_halo") == 0);
    const auto reads_halo = [&](const detail::node& each) {
      return made.tensor(each.inputs[0]).spacing.zero_padding;
    };
    // A CPU also gains from a padded copy of the image.
    CHECK(std::ranges::count_if(made.nodes, reads_halo) == (device.kind == device_kind::cpu ? 10 : 9));
    const network apart = detail::run_passes(network_of(residual_network(32)), device, {.reuse = false});
    CHECK(detail::arena_bytes(apart) > 2 * detail::arena_bytes(made));
  }
}

TEST_CASE("a GPU gets no halos unless they are asked for") {
  const network made = detail::run_passes(network_of(residual_network(32)), a_gpu, {});
  CHECK(std::ranges::none_of(made.values, [](const auto& each) { return each.tensor.spacing.zero_padding; }));
}

TEST_CASE("a halo for which there is no room apart is cleared, or on a GPU given up") {
  graph net;
  value last = net.input("x", {f32{}, byxf{}, {1, 8, 12, 12}});
  for (const std::int64_t window : {1, 3, 5, 7, 3, 1}) last = convolved(net, last, 8, window);
  net.output("y", last);
  const network on_cpu = detail::run_passes(network_of(net), a_cpu, {}),
                on_gpu = detail::run_passes(network_of(net), a_gpu, {.padding = true});
  CHECK(std::ranges::count(work_of(on_cpu), "clear_halo") > 0);
  CHECK(work_of(on_gpu) == lines(6, "convolution"));
  CHECK(replay(on_cpu).faults == 0);
  CHECK(replay(on_gpu).faults == 0);

  network uncleared = on_cpu;
  std::erase_if(uncleared.nodes,
                [](const detail::node& each) { return each.call.what->name() == "clear_halo"; });
  CHECK(replay(uncleared).faults > 0);
}

TEST_CASE("no value is overwritten while it is alive, in small arenas or among hundreds of others") {
  std::mt19937 random = seeded(1);
  for (int round = 0; round < 20; ++round) {
    graph net;
    std::vector<value> made{net.input("x", planar({1, 8, 2, 2}))};
    const bool crowded = round == 0;
    for (int count = 0; count < (crowded ? 700 : 40); ++count)
      made.push_back(convolved(net, pick(random, made), draw(random, 5, 12), draw(random, 1, 3)));
    if (!crowded) made.erase(made.begin(), made.end() - 8);
    for (const value& each : made) net.output("y", net.add(softmax(), each));
    device_info device = round % 2 == 0 ? a_cpu : a_gpu;
    if (round % 4 >= 2) device.maximum_buffer_bytes = 2048;
    const network planned = detail::run_passes(network_of(net), device, {.padding = true});
    CHECK(replay(planned).faults == 0);
    CHECK(std::ranges::max(planned.arenas) <= device.maximum_buffer_bytes);
  }
}

}  // namespace graph_tests
