// Fusion, layouts, reorders and padding, each alone and without a device.
#include <tenslet/ops/convolution/features.hpp>

#include "building.hpp"

namespace graph_tests {

namespace {

network fused(const graph& net) { return detail::fuse(detail::remove_reorders(network_of(net))); }

std::string halo_read_by(const network& net, const std::string& name) {
  return detail::halo_text(input_of(net, name));
}

}  // namespace

TEST_CASE("activations, scales, residual adds and quantization fuse into their producer") {
  graph net;
  const value x = net.input("x", planar({1, 8, 6, 6}));
  const value main = net.add(scale(2.0F), convolved(net, x, 8, 3));
  const value shortcut = net.add(pool<maximum>({.window = {1, 1}}), x);

  SECTION("the later of two producers hosts the sum") {
    const value sum = net.add(elementwise(binary::sum), {main, shortcut});
    net.output("y", net.add(quantize(0.5F), net.add(relu(), sum), {.type = i8{}}));
    const network made = fused(net);
    CHECK(work_of(made) == lines{"convolution | multiply", "pool | add | relu | quantize"});
    CHECK(made.nodes[1].operands == made.nodes[0].outputs);
  }
  SECTION("a difference keeps its order") {
    net.output("y", net.add(elementwise(binary::difference), {main, shortcut}));
    CHECK(work_of(fused(net)) == lines{"convolution | multiply", "pool | subtract_from"});
  }
  SECTION("a value with two readers stays, and so does an output") {
    net.output("y", net.add(relu(), main));
    net.output("z", main);
    CHECK(work_of(fused(net)) == lines{"convolution | multiply", "reorder | relu", "reorder"});
  }
  SECTION("v * logistic(v) is swish") {
    net.output("y", net.add(elementwise(binary::product), {net.add(logistic(), main), main}));
    CHECK(work_of(fused(net)) == lines{"convolution | multiply | swish"});
  }
  SECTION("a chain longer than an epilogue goes on in a second node") {
    value last = main;
    for (std::size_t step = 0; step < epilogue::maximum_steps; ++step) last = net.add(relu(), last);
    net.output("y", last);
    CHECK(work_of(fused(net)).back() == "reorder | relu");
    CHECK(fused(net).nodes.size() == 2);
  }
}

TEST_CASE(
    "the i32 sums of an 8-bit convolution fuse with their requantization, and with a reader that goes on in "
    "floats") {
  graph net;
  const value x = net.input("x", planar({1, 8, 6, 6}, u8{}));
  const value sums = net.add(convolve(planar({8, 8, 1, 1}, i8{})), x, {.type = i32{}});
  const value narrow = net.add(quantize(300.0F), sums, {.type = u8{}});
  graph exact = net;
  net.output("y", net.add(dequantize(0.3F), narrow, {.type = f32{}}));
  CHECK(work_of(fused(net)) == lines{"convolution | quantize | as_u8 | dequantize"});
  exact.output("y", exact.add(dequantize(300.0F), narrow, {.type = f32{}}));
  CHECK(work_of(fused(exact)) == lines{"convolution | quantize", "reorder | dequantize"});
}

TEST_CASE("a float between two integer types goes only if it holds every input") {
  const auto nodes_from = [](data_type first) {
    graph net;
    const value real = net.add(reorder(), net.input("x", planar({1, 8, 6, 6}, first)), {.type = f32{}});
    net.output("y", net.add(reorder(), real, {.type = u8{}}));
    return detail::run_passes(network_of(net), a_gpu, {}).nodes.size();
  };
  CHECK(nodes_from(i16{}) == 1);
  CHECK(nodes_from(i32{}) == 2);
}

TEST_CASE("reorders that change no number go, and a lossy middle type stays") {
  const auto through = [](data_type outer, data_type middle) {
    graph net;
    const value x = net.add(reorder(), net.input("x", planar({1, 8, 6, 6}, outer)), {.layout = byxf{}});
    const value back = net.add(reorder(), net.add(reorder(), x, {.type = middle}), {.type = outer});
    net.output("y", net.add(softmax(), back));
    return work_of(detail::run_passes(network_of(net), a_gpu, {}));
  };
  CHECK(through(f32{}, f32{}) == lines{"softmax"});
  CHECK(through(f16{}, f32{}) == lines{"softmax"});
  for (const data_type lossy : {data_type::u8, data_type::f16, data_type::i32})
    CHECK(through(f32{}, lossy) == lines{"reorder", "reorder", "softmax"});
  CHECK(through(f16{}, bf16{}) == lines{"reorder", "reorder", "softmax"});
}

TEST_CASE("sibling reorders merge only if they do the same") {
  graph net;
  const value x = net.input("x", planar({1, 8, 6, 6}));
  for (const reorder_parameters& given : {reorder_parameters{}, {}, {.mean = 1.0F}, {.mean = 2.0F}})
    net.output("y", net.add(softmax(), net.add(reorder(given), x, {.type = f16{}})));
  CHECK(work_of(detail::remove_reorders(network_of(net))) == lines{"reorder", "softmax", "softmax",
                                                                   "reorder | subtract", "softmax",
                                                                   "reorder | subtract", "softmax"});
}

TEST_CASE("layouts spread from the convolutions, and a reorder goes in only where it pays") {
  graph net;
  const value x = net.input("x", planar({1, 32, 20, 20}));
  const value first = convolved(net, x, 21, 3, "first"), beside = convolved(net, x, 21, 5, "beside");
  const value sum = net.add(elementwise(binary::sum), {first, beside}, {"sum"});
  net.output("y", convolved(net, net.add(pool<maximum>({.window = {2, 2}}), sum, {"pool"}), 8, 1, "last"));
  net.output("z", net.add(softmax(), convolved(net, x, 8, 1, "fixed"), {.name = "chosen", .layout = yxfb{}}));

  const network made =
      detail::insert_reorders(detail::remove_reorders(detail::choose_layouts(network_of(net))));
  for (const char* name : {"first", "beside", "sum", "pool"}) {
    CHECK(output_of(made, name).layout == byxf::value);
    CHECK(detail::has_aligned_runs(output_of(made, name), 8));
  }
  CHECK(std::ranges::count(work_of(made), "reorder") == 1);
  CHECK(node_named(made, "first").inputs == node_named(made, "beside").inputs);
  CHECK(input_of(made, "first").layout == byxf::value);
  CHECK(input_of(made, "fixed") == planar(x.extents()));
  CHECK(output_of(made, "last") == planar({1, 8, 10, 10}));

  const network forced = detail::run_passes(network_of(net), a_gpu, {.layout = b_fs_yx_fsv16{}});
  for (const char* name : {"first", "pool", "last", "chosen"}) {
    CHECK(input_of(forced, name).layout == b_fs_yx_fsv16::value);
    CHECK(output_of(forced, name).layout == b_fs_yx_fsv16::value);
  }
}

TEST_CASE("a producer writes into the halo that its readers need") {
  graph net;
  const value x = net.add(relu(), net.input("x", planar({1, 8, 8, 7})), {"producer"});
  const auto halo_for = [&](const value& result) {
    net.output("y", result);
    const network made = detail::plan_padding(network_of(net), a_cpu);
    CHECK(work_of(made) == work_of(network_of(net)));
    return detail::halo_text(output_of(made, "producer"));
  };
  const descriptor weights = planar({8, 8, 3, 3});

  SECTION("the end follows from the last window, not from the pad") {
    CHECK(halo_for(net.add(convolve(weights, {.stride = {2, 2}, .pad_begin = {1, 1}, .pad_end = {1, 1}}),
                           x)) == "halo {1, 1} {0, 1}");
  }
  SECTION("an explicit output size") {
    CHECK(halo_for(net.add(convolve(weights, {.output_size = {9, 5}}), x)) == "halo {0, 0} {3, 0}");
  }
  SECTION("the inverse window") {
    CHECK(halo_for(net.add(deconvolve(planar({8, 8, 2, 2}), {.stride = {2, 2}}), x)).empty());
    CHECK(halo_for(net.add(deconvolve(planar({8, 8, 4, 4}),
                                      {.stride = {2, 2}, .pad_begin = {1, 1}, .output_size = {16, 17}}),
                           x)) == "halo {1, 1} {1, 2}");
  }
  SECTION("needs merge by maximum, and pooling has none") {
    CHECK(halo_for(net.add(pool<average>({.window = {3, 3}, .pad_begin = {2, 2}, .pad_end = {2, 2}}), x))
              .empty());
    CHECK(halo_for(net.add(convolve(weights, {.pad_begin = {2, 0}, .pad_end = {0, 1}}), x)) ==
          "halo {2, 0} {0, 1}");
    CHECK(halo_for(net.add(convolve(weights, {.pad_begin = {1, 1}, .pad_end = {2, 0}}), x)) ==
          "halo {2, 1} {2, 1}");
  }
  SECTION("zeros cannot stand for a zero point") {
    const value narrow = net.add(quantize(1.0F), x, {.name = "narrow", .type = u8{}});
    net.output("y",
               net.add(convolve(planar({8, 8, 3, 3}, i8{}), {.pad_begin = {1, 1}, .input_zero_point = 7}),
                       narrow, {"shifted"}));
    CHECK(halo_read_by(detail::plan_padding(network_of(net), a_cpu), "shifted").empty());
  }
}

TEST_CASE(
    "the caller's tensors are never padded: a copy is, or the bounds tests stay, whichever is cheaper") {
  const auto planned = [](std::int64_t size, std::int64_t window) {
    graph net;
    const descriptor given{f16{}, byxf{}, {1, 16, size, size}};
    const value middle = convolved(net, net.input("x", given), 16, window, "first");
    net.output("y", middle, byxf{});
    net.output("z", convolved(net, middle, 16, 3, "second"));
    network made = detail::run_passes(network_of(net), a_cpu, {});
    for (const detail::graph_value& each : made.values)
      CHECK((each.is_inner() || each.tensor.spacing == spacing{}));
    CHECK(kernel_of(made, "second", a_cpu) == "convolution_panel");
    return made;
  };
  const network small = planned(8, 3), large = planned(100, 9);
  CHECK(work_of(small) == lines{"convolution", "convolution"});
  CHECK(kernel_of(small, "first", a_cpu) == "convolution_panel");
  CHECK(work_of(large) == lines{"reorder", "convolution", "convolution"});
  CHECK(halo_read_by(large, "first") == "halo {4, 4} {4, 4}");
  CHECK(kernel_of(large, "first", a_cpu) == "convolution_panel_unchecked");
}

}  // namespace graph_tests
