// A handle that was moved from gives an error wherever it is used.
#include "application.hpp"

using namespace support;

namespace {

/// Leaves `handle` as a move does.
template <class Handle>
void move_away(Handle& handle) {
  const Handle taken = std::move(handle);
}

}  // namespace

TEST_CASE("a moved-from context is an error", "[moved]") {
  context gone = test_context();
  move_away(gone);
  const auto says_so = ContainsSubstring("the context was moved from");
  const descriptor row{f32(), bfyx(), {1, 1, 1, 8}};
  CHECK_THROWS_WITH(gone.finish(), says_so);
  CHECK_THROWS_WITH(gone.statistics(), says_so);
  CHECK_THROWS_WITH(image(gone, {8}), says_so);
  CHECK_THROWS_WITH(prepare(gone, reorder(), {row}, {row}), says_so);
  CHECK_THROWS_WITH(tune(gone, reorder(), {row}, {row}), says_so);
  gone = test_context();
  CHECK(doubles_a_ramp(gone));
}

TEST_CASE("a moved-from tensor is an error in every role", "[moved]") {
  const image sound(test_context(), {8}), other(test_context(), {8});
  image gone(test_context(), {8});
  const prepared call = prepare(reorder(), sound, other);
  graph network;
  network.output("same", network.input("row", sound.descriptor()));
  const compiled_graph compiled = network.compile(test_context());
  move_away(gone);
  const auto says_so = ContainsSubstring("the tensor was moved from");
  CHECK_THROWS_WITH(reorder(gone, sound), says_so);
  CHECK_THROWS_WITH(reorder(sound, gone), says_so);
  CHECK_THROWS_WITH(reorder(sound, other, add(gone)), says_so);
  CHECK_THROWS_WITH(convolve(sound, gone, other), says_so);
  CHECK_THROWS_WITH(call(gone, sound), says_so);
  CHECK_THROWS_WITH(call(sound, gone), says_so);
  CHECK_THROWS_WITH(compiled(sound, gone), says_so);
  CHECK_THROWS_WITH(network.constant("gone", gone), says_so);
  CHECK_THROWS_WITH(gone.read(), says_so);
  CHECK_THROWS_WITH(gone.write(ramp(8)), says_so);
  CHECK_THROWS_WITH(gone.map(), says_so);
  CHECK_THROWS_WITH(gone.batch(0), says_so);
  CHECK_THROWS_WITH(gone.buffer(), says_so);
  CHECK_THAT(validate(reorder(), sound, gone).reason(), says_so);
}

TEST_CASE("a moved-from operation, prepared call, graph or frame is an error", "[moved]") {
  const image input(test_context(), {8}), output(test_context(), {8});
  auto what = reorder();
  prepared call = prepare(what, input, output);
  graph network;
  network.output("same", network.input("row", input.descriptor()));
  compiled_graph compiled = network.compile(test_context());
  frame camera(test_context(), {pixel_format::nv12, 2, 2});
  move_away(what);
  move_away(call);
  move_away(compiled);
  move_away(camera);
  CHECK_THROWS_WITH(run(what, input, output), "the operation was moved from");
  CHECK_THROWS_WITH(output_shape(what, input.extents()), "the operation was moved from");
  CHECK_THROWS_WITH(call(input, output), "the prepared operation was moved from");
  CHECK_THROWS_WITH(call.explain(), "the prepared operation was moved from");
  CHECK_THROWS_WITH(compiled(input, output), "the compiled graph was moved from");
  CHECK_THROWS_WITH(compiled.plan(), "the compiled graph was moved from");
  CHECK_THROWS_WITH(camera.write(std::vector<std::uint8_t>(6)), "the frame was moved from");
  CHECK_THROWS_WITH(preprocess<linear>(camera, image(test_context(), {1, 3, 2, 2})),
                    "the frame was moved from");
}

TEST_CASE("a mapping cannot be moved, and is an error once it is unmapped", "[moved]") {
  STATIC_REQUIRE_FALSE(std::is_move_constructible_v<mapping<float>>);
  auto host = image(test_context(), {8}).map();
  host.unmap();
  CHECK_THROWS_WITH(host[{0}], ContainsSubstring("was unmapped"));
}
