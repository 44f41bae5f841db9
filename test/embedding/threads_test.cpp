// Many threads, and the end of the process. Catch2's checks are not thread-safe, so threads return their
// verdicts.
#include <future>
#include <optional>

#include "application.hpp"
#include "child_process.hpp"

using namespace support;

namespace {

/// How many of `count` threads, all running at once, returned true.
template <class Work>
int successes(int count, const Work& work) {
  std::vector<std::future<bool>> threads;
  threads.reserve(static_cast<std::size_t>(count));
  for (int number = 0; number < count; ++number)
    threads.push_back(std::async(std::launch::async, work, number));
  return static_cast<int>(
      std::count_if(threads.begin(), threads.end(), [](auto& each) { return each.get(); }));
}

/// Made before the driver is loaded, and so destroyed after the driver's own statics.
std::optional<context> older_than_the_driver;

}  // namespace

TEST_CASE("threads share a context, and build each program once", "[threads]") {
  const context owner;
  CHECK(successes(8, [&](int number) {
          bool right = true;
          for (int turn = 0; turn < 30; ++turn)
            right = doubles_a_ramp(owner, 32 + (number * 30 + turn) % 50) && right;
          return right && owner.statistics().programs_built > 0;
        }) == 8);
  CHECK(owner.statistics().programs_built == 1);
}

TEST_CASE("threads share a prepared operation and its scratch memory", "[threads]") {
  const context owner = GENERATE(test_context(), out_of_order_context());
  const shape extents{1, 16, 5, 7};
  const prepared shared = prepare(doubling_convolution(owner), image(owner, extents), image(owner, extents));
  CHECK(successes(8, [&](int number) {
          const image input(owner, extents), output(owner, extents);
          bool right = true;
          for (int turn = 0; turn < 20; ++turn) {
            const auto step = static_cast<float>(number * 20 + turn);
            input.write(ramp(560, step));
            turn % 2 == 0 ? shared(input, output) : shared(input, output, {}).wait();
            right = right && output.read() == ramp(560, 2 * step);
          }
          return right;
        }) == 8);
}

TEST_CASE("one thread's build does not stall the others", "[threads]") {
  const context owner;
  std::promise<void> building, others_are_done;
  std::future<bool> builder = std::async(std::launch::async, [&] {
    bool others_came_first = false;
    const shim::hook stall([&](std::string_view name) {
      if (name != "clBuildProgram") return CL_SUCCESS;
      building.set_value();
      others_came_first =
          others_are_done.get_future().wait_for(std::chrono::minutes(1)) == std::future_status::ready;
      return CL_SUCCESS;
    });
    reorder(image(owner, {40}), image(owner, {40}), add(1));
    return others_came_first;
  });
  building.get_future().wait();
  CHECK(doubles_a_ramp(owner));
  others_are_done.set_value();
  CHECK(builder.get());
}

TEST_CASE("two contexts on each device work at once", "[threads]") {
  std::vector<context> contexts;
  for (const device& each : devices()) contexts.insert(contexts.end(), {context(each), context(each)});
  const auto count = static_cast<int>(contexts.size());
  CHECK(successes(count, [&](int number) {
          return doubles_a_ramp(contexts[static_cast<std::size_t>(number)]);
        }) == count);
}

TEST_CASE("a static context does not crash at exit") {
  CHECK(child_process(GENERATE("child: idle", "child: finished", "child: in flight")).succeeds());
}

TEST_CASE("child: idle", "[.]") {
  static const image zeros(older_than_the_driver.emplace(), {40});
  CHECK(zeros.read()[0] == 0);
}

TEST_CASE("child: finished", "[.]") { CHECK(doubles_a_ramp(older_than_the_driver.emplace())); }

// PoCL compiles at the first launch, on a thread of its own, unless its cache has the result.
TEST_CASE("child: in flight", "[.]") {
  setenv("POCL_KERNEL_CACHE", "0", 1);
  static const image input(older_than_the_driver.emplace(), {4, 16, 200, 200});
  static const image output(*older_than_the_driver, input.extents());
  static const prepared call = prepare(reorder({}, scale(2)), input, output);
  static const event done = call(input, output, {});
  // The crash is a race, which this turns into a certain failure.
  CHECK(std::atexit([] {
          if (detail::is_pocl(older_than_the_driver->device().info) && !done.has_ended()) std::_Exit(1);
        }) == 0);
}

TEST_CASE("exit does not wait for ever for a launch that cannot start") {
  using namespace std::chrono_literals;
  const context& owner = test_context();
  const image input = ramp_image(owner, {40}), output(owner, {40});
  owner.finish();
  REQUIRE(detail::await_first_launches(1min));
  gate ready(owner);
  prepare(reorder({}, scale(2)), input, output)(input, output, {.after = {ready.get()}});
  CHECK(detail::await_first_launches(10ms) != detail::is_pocl(owner.device().info));
  ready.open();
  CHECK(detail::await_first_launches(1min));
}
