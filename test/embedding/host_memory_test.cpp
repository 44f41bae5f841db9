// Buffers over the application's own memory, and buffers that are closed to the host.
#include "awkward_driver.hpp"

using namespace support;

namespace {

/// A buffer over an array that starts one float past a multiple of 16 bytes.
class misaligned_array {
public:
  misaligned_array(const context& owner, const std::vector<float>& values)
      : owner_(owner), floats_(values.size() + 4) {
    while (reinterpret_cast<std::uintptr_t>(&floats_[first_]) % 16 != 4) ++first_;
    std::copy(values.begin(), values.end(), &floats_[first_]);
    memory_ = buffer_over(0, values.size());
  }
  misaligned_array(const misaligned_array&) = delete;
  misaligned_array& operator=(const misaligned_array&) = delete;
  ~misaligned_array() { clFinish(owner_.queue()); }

  cl_mem get() const { return memory_.get(); }
  image as(const shape& extents) const { return {owner_, get(), extents}; }
  handle<cl_mem> buffer_over(std::size_t first, std::size_t count) {
    return detail::create("clCreateBuffer", clCreateBuffer, owner_.get(), CL_MEM_USE_HOST_PTR,
                          count * sizeof(float), &floats_[first_ + first]);
  }

private:
  context owner_;
  std::vector<float> floats_;
  std::size_t first_ = 0;
  handle<cl_mem> memory_;
};

}  // namespace

TEST_CASE("misaligned host memory serves in every role and form of call, with the tuned kernels",
          "[drivers]") {
  awkward_driver driver(out_of_order_context());
  const bool as_gpu = GENERATE(true, false);
  const context owner = as_gpu ? driver.fresh_context() : test_context();
  const shape extents{1, 16, 8, 8};
  std::vector<float> diagonal(256);
  for (std::size_t each = 0; each < 16; ++each) diagonal[17 * each] = 2;
  const misaligned_array from(owner, ramp(1024)), to(owner, ramp(1024, 0)), added(owner, ramp(1024, 3)),
      weights(owner, diagonal);
  const image input = from.as(extents), output = to.as(extents), operand = added.as(extents);
  const auto gives = [&](float step) {
    const bool right = output.read() == ramp(1024, step);
    output.write(ramp(1024, 0));
    return right;
  };

  reorder(input, output, add(operand));
  CHECK(gives(4));
  const prepared sum = prepare(reorder({}, add(operand)), input, output);
  CHECK(sum.kernel() != "copy_reference");
  gate ready(owner);
  const event done = sum(input, output, {.after = {ready.get()}});
  CHECK_FALSE(done.has_ended());
  ready.open();
  done.wait();
  CHECK(gives(4));

  const auto doubling = convolve(weights.as({16, 16, 1, 1}));
  const prepared product = prepare(doubling, input, output);
  product(input, output);
  CHECK(gives(2));
  CHECK(product.kernel() != "convolution_reference");

  graph network;
  network.output("sum",
                 network.add(add(operand), network.add(doubling, network.input("ramp", input.descriptor()))),
                 output.descriptor());
  const compiled_graph compiled = network.compile(owner);
  operand.write(ramp(1024, 5));
  compiled(input, output, {}).wait();
  CHECK(gives(7));

  REQUIRE_FALSE(driver.launches.empty());
  for (const awkward_driver::launch& each : driver.launches) CHECK_FALSE(each.has_misaligned_buffer);
}

TEST_CASE("views and sub-buffers of misaligned host memory leave their surroundings alone", "[drivers]") {
  const awkward_driver driver;
  const context owner = driver.fresh_context();
  const misaligned_array array(owner, ramp(2048));
  const cl_buffer_region second_half{4096, 4096};
  const handle part = detail::create("clCreateSubBuffer", clCreateSubBuffer, array.get(), 0,
                                     CL_BUFFER_CREATE_TYPE_REGION, &second_half);
  const image rows(owner, part.get(), {32, 32});
  const auto columns = [&](std::int64_t first) { return rows.view({0, 0, 0, first}, {1, 1, 32, 8}); };

  graph network;
  const graph::value source = network.input("first", columns(0).descriptor());
  network.output("second", source, columns(8).descriptor());
  network.output("third", source, columns(16).descriptor());
  network.compile(owner)(columns(0), {columns(8), columns(16)});
  std::vector<float> wanted = ramp(2048);
  for (std::size_t each = 1024; each < 2048; ++each) {
    if (each % 32 >= 8 && each % 32 < 24) wanted[each] = wanted[each - 8];
  }
  CHECK(array.as({2048}).read() == wanted);
  for (const awkward_driver::launch& each : driver.launches) CHECK_FALSE(each.has_misaligned_buffer);
}

TEST_CASE("two buffers over one host array overlap", "[drivers]") {
  const context& owner = test_context();
  misaligned_array array(owner, ramp(64));
  const auto part = [&](std::size_t first) { return image(owner, array.buffer_over(first, 32).get(), {32}); };
  const auto overlap = ContainsSubstring("overlap in the same buffer or host array");
  CHECK_THROWS_WITH(reorder(part(0), part(0)), overlap);
  CHECK_THROWS_WITH(reorder(part(0), part(31)), overlap);
  CHECK_THROWS_WITH(reorder(image(owner, {32}), part(3), add(part(0))), overlap);
  CHECK(validate(reorder(), part(0), part(32)));
}

TEST_CASE("a buffer's host flags are honoured", "[drivers][oclgrind]") {
  const context& owner = test_context();
  const auto with = [&](cl_mem_flags flags) {
    return image(owner, own_buffer(owner.get(), ramp(8), flags).get(), {8});
  };
  const image read_only = with(CL_MEM_HOST_READ_ONLY), write_only = with(CL_MEM_HOST_WRITE_ONLY),
              closed = with(CL_MEM_HOST_NO_ACCESS);
  for (const image& each : {read_only, write_only, closed}) {
    each.write(ramp(8, 2));
    CHECK(each.read() == ramp(8, 2));
  }
  CHECK(mapping<const float>(read_only)[{3}] == 6);
  write_only.map()[{3}] = -1;
  CHECK(write_only.read()[3] == -1);
  CHECK_THROWS_WITH(read_only.map(), ContainsSubstring("CL_MEM_HOST_READ_ONLY; use read"));
  CHECK_THROWS_WITH(mapping<const float>(write_only), ContainsSubstring("CL_MEM_HOST_WRITE_ONLY"));
  CHECK_THROWS_WITH(closed.map(), ContainsSubstring("CL_MEM_HOST_NO_ACCESS"));
  CHECK_THROWS_WITH(with(CL_MEM_HOST_NO_ACCESS | CL_MEM_WRITE_ONLY).read(),
                    ContainsSubstring("CL_MEM_HOST_NO_ACCESS and CL_MEM_WRITE_ONLY"));
  CHECK_THROWS_WITH(with(CL_MEM_HOST_READ_ONLY | CL_MEM_READ_ONLY).write(ramp(8)),
                    ContainsSubstring("CL_MEM_HOST_READ_ONLY and CL_MEM_READ_ONLY"));
}
