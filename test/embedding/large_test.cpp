// Every operator beyond 2^31 elements and 4 GiB. These need up to 16 GiB of device memory, so they run only
// on request: ./build.sh large.
//
// A large input repeats a small one, so its output must repeat the small one's. No period is a power of two:
// an index that wraps around lands on other values.
#include <cstdio>

#include "application.hpp"
#include "operators.hpp"
#include "support/properties.hpp"

namespace large {

using namespace support;

constexpr const char* source = R"(
ulong position(void) { return (ulong)get_group_id(0) * get_local_size(0) + get_local_id(0); }

// Whole numbers below 16, so that sums are exact in any order.
kernel void repeat(global uchar* data, ulong count, ulong period, int is_half) {
  for (ulong each = position(); each < count; each += get_global_size(0)) {
    const uint value = (uint)(each % period * 0x9e3779b97f4a7c15UL >> 29) * 0x846ca68bU >> 28;
    if (is_half) vstore_half((float)value, 0, (global half*)(data + 2 * each));
    else data[each] = (uchar)value;
  }
}

// Each row of `whole` must repeat a row of `part`. Filters and softmax may round to the neighbouring f16.
kernel void compare(const global short* whole, ulong count, ulong whole_row, const global short* part,
                    ulong part_row, global uint* wrong) {
  for (ulong each = position(); each < count; each += get_global_size(0)) {
    const short found = whole[each], wanted = part[each / whole_row * part_row + each % part_row];
    if (found == -1 || abs_diff(found, wanted) > 1) *wrong = 1;
  }
})";

constexpr std::size_t items = 1 << 18;

cl_ulong count_of(const descriptor& tensor) { return static_cast<cl_ulong>(buffer_size(tensor)); }

void poison(const any_tensor& output) {
  detail::engine_of(test_context()).queue().fill(*output.bound().storage, 0xff);
}

/// `make(n)` is n copies of the job `make(1)`, side by side in each of the output's `rows`.
void check_repeats(const std::string& name, const std::function<job(std::int64_t)>& make, cl_ulong rows = 1) {
  static const own_program kernels(test_context().get(), source);
  const context& owner = test_context();
  const job part = make(1);
  const auto copies_for = [](const descriptor& tensor) {
    const std::int64_t wanted =
        std::max(9 * (std::int64_t{1} << 28), 9 * (std::int64_t{1} << 29) / size_of(tensor.type));
    return detail::ceil_divide(wanted, buffer_size(tensor));
  };
  const job whole = make(std::min(copies_for(part.inputs[0]), copies_for(part.output)));
  const auto inputs_of = [&](const job& work) {
    const any_tensor input(owner, work.inputs[0]);
    kernels.launch(owner.queue(), "repeat", items, input.buffer(), count_of(work.inputs[0]),
                   count_of(part.inputs[0]), cl_int{input.descriptor().type == data_type::f16});
    return std::vector(work.inputs.size(), input);
  };
  const any_tensor expected(owner, part.output), found(owner, whole.output);
  const detail::problem task = whole.task();
  const std::vector<detail::candidate> candidates = whole.what.candidates(task.tags());
  const std::string reference(candidates.back().name);
  part.prepare(owner, {reference})(inputs_of(part), expected);

  const std::vector<any_tensor> inputs = inputs_of(whole);
  for (const std::string& kernel : {std::string(), reference}) {
    const prepared call = whole.prepare(owner, {kernel});
    INFO(name << ": " << call.kernel() << " on " << describe(task));
    poison(found);
    call(inputs, found);
    const tensor<u32, bfyx> wrong(owner, {1});
    kernels.launch(owner.queue(), "compare", items, found.buffer(), count_of(whole.output),
                   count_of(whole.output) / rows, expected.buffer(), count_of(part.output) / rows,
                   wrong.buffer());
    CHECK(wrong.read()[0] == 0);
    std::printf("%s: %s\n", name.c_str(), detail::text(call.kernel(), ", ", describe(task)).c_str());
  }
}

}  // namespace large

TEST_CASE("each operator is right on a very long batch", "[.][large]") {
  for (const support::operator_example& example : support::operator_examples(support::test_context())) {
    DYNAMIC_SECTION(example.name) {
      large::check_repeats(example.name, [&](std::int64_t copies) {
        return example.make({3 * copies, 16, 72, 88});
      });
    }
  }
}

TEST_CASE("operators are right on one very large plane", "[.][large]") {
  using namespace support;
  const auto plane = [](std::int64_t height, std::int64_t width) {
    return descriptor{f16(), bfyx(), {1, 1, height, width}};
  };
  large::check_repeats("one row", [](std::int64_t copies) {
    return job(convert<saturate>(), {u8(), bfyx(), {1, 1, 1, 1001 * copies}});
  });
  large::check_repeats(
      "transposition",
      [&](std::int64_t copies) {
        return job(permute({1, 0}), plane(7 * copies, 46349));
      },
      46349);
  large::check_repeats("pooling", [&](std::int64_t copies) {
    return job(pool<maximum>({{1, 3}, {1, 1}}), plane(7 * copies, 46349));
  });
  large::check_repeats("resampling", [&](std::int64_t copies) {
    return job(resample<linear>({.sizes = {50001}}), plane(7 * copies, 46349));
  });
}

TEST_CASE("preprocess reads frames that lie past 4 GiB", "[.][large]") {
  using namespace support;
  large::check_repeats("large frames", [](std::int64_t copies) {
    const frame_format format{pixel_format::bgr, 1921, 1081, 3 * copies};
    return job(preprocess<linear>(format), packed_planes(format), {f16(), bfyx(), {format.count, 3, 18, 32}});
  });
}

TEST_CASE("a very large buffer is filled to its end", "[.][large]") {
  using namespace support;
  const tensor<u8, bfyx> whole(test_context(), {1, 5000, 1001, 1001});
  large::poison(whole);
  CHECK(evaluate(pool<maximum>({.global = true}), evaluate(reorder({}, affine(-1, 255)), whole)).read() ==
        std::vector<std::uint8_t>(5000, 0));
}

TEST_CASE("the argmax counts past 2^32", "[.][large]") {
  using namespace support;
  constexpr std::int64_t side = 40000;
  const tensor<u8, bfyx> input(test_context(), {1, 3, side, side});
  input.view({0, 2, side - 1, side - 2}, {1, 1, 1, 1}).write({9});
  const auto [values, argmax] = evaluate_with_argmax(input, {.window = {8, 8}});
  const shape last{0, 2, side / 8 - 1, side / 8 - 1};
  CHECK(values.view(last, {1, 1, 1, 1}).read()[0] == 9);
  CHECK(argmax.view(last, {1, 1, 1, 1}).read()[0] == 3 * side * side - 2);
}
