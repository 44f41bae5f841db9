// Each OpenCL call fails in turn.
#include <map>
#include <set>

#include "application.hpp"
#include "example_files/scratch_folder.hpp"

using namespace support;

namespace {

/// Runs `work` again and again, failing its first call, then its second, and so on; but no function more than
/// `most_of_each` times. Each failure must throw a `tenslet::error`, unless it is one of `harmless` and the
/// result is right all the same. `recovers` is then asked without a fault. Returns the functions that have
/// failed.
std::set<std::string_view> fail_in_turn(const std::function<bool()>& work,
                                        const std::function<bool()>& recovers,
                                        const std::set<std::string_view>& harmless = {},
                                        int most_of_each = 1000) {
  std::set<std::string_view> all_failed;
  REQUIRE((work() && recovers()));
  const long references = shim::references;
  for (int turn = 0;; ++turn) {
    std::string_view failed;
    std::string outcome;
    try {
      const shim::hook fault(
          [&, left = turn, seen = std::map<std::string_view, int>()](std::string_view name) mutable {
            if (++seen[name] > most_of_each || left-- != 0) return CL_SUCCESS;
            failed = name;
            return CL_OUT_OF_HOST_MEMORY;
          });
      outcome = work() ? "right" : "wrong";
    } catch (const error& thrown) {
      outcome = thrown.what();
    }
    INFO("call " << turn << ", " << failed << ": " << outcome);
    CHECK((outcome == "right" ? failed.empty() || harmless.contains(failed)
                              : outcome.find("CL_OUT_OF_HOST_MEMORY") != std::string::npos));
    CHECK(recovers());
    CHECK(shim::references == references);
    if (failed.empty()) return all_failed;
    all_failed.insert(failed);
  }
}

/// The context works, and afterwards holds on to nothing but its programs.
bool is_usable(const context& owner) {
  const bool right = doubles_a_ramp(owner);
  detail::engine_of(owner).with_tuning([](detail::tuning_table& table) { table = {}; });
  return right;
}

bool uses_everything(const context& owner) {
  const shape extents{1, 16, 5, 7};
  const image input(owner, own_buffer(owner.get(), ramp(560)).get(), extents), doubled(owner, extents);
  const image padded(owner, extents, {.pad_begin = {0, 0, 1, 1}}), nothing(owner, {0});
  const event first = prepare(doubling_convolution(owner), input, doubled)(input, doubled, {});
  const event second =
      run(reorder({}, scale(std::vector<float>(16, 2))), doubled, padded, {.after = {first.get()}});
  run(reorder(), nothing, nothing, {.after = {second}}).wait();
  const bool ran = padded.read() == ramp(560, 4);
  padded.write(ramp(560));
  auto host = padded.map();
  const bool mapped = host[{0, 0, 1, 2}] == 9;
  host.unmap();
  owner.finish();
  return ran && mapped;
}

}  // namespace

TEST_CASE("a fault while a context is made is an error, and leaks nothing") {
  const handle queue = own_queue(test_context());
  const auto work = [&] {
    return context(test_context().device()).device().id == context::borrow(queue.get()).device().id;
  };
  // A context's last copy waits for its queue, and a destructor cannot throw.
  CHECK(fail_in_turn(work, [] { return true; }, {"clFinish"}).contains("clCreateCommandQueue"));
}

TEST_CASE("a fault in any call leaves the context usable") {
  const context owner = GENERATE(test_context(), out_of_order_context());
  CHECK(fail_in_turn([&] { return uses_everything(owner); }, [&] { return is_usable(owner); }).size() >= 18);
}

TEST_CASE("a fault in a graph or in the tuner leaves the context usable") {
  const context& owner = test_context();
  const image input = ramp_image(owner, {40}), output(owner, {40});
  graph network;
  network.output("doubled", network.add(scale(2), network.input("ramp", input.descriptor())));
  const auto work = [&] {
    network.compile(owner)(input, output, {}).wait();
    return output.read() == ramp(40, 2) && !tune(reorder({}, scale(2)), input, output).empty();
  };
  CHECK(fail_in_turn(
            work, [&] { return is_usable(owner); }, {}, 6)
            .contains("clEnqueueBarrierWithWaitList"));
}

TEST_CASE("a fault in a build is an error, and the next call builds again") {
  const scratch_folder folder;
  const bool cache_is_warm = GENERATE(false, true);
  context guest = test_context();
  const auto renew = [&] {
    guest = context::borrow(test_context().queue());
    if (!cache_is_warm) std::filesystem::remove_all(folder / "cache");
    guest.use_disk_cache(folder / "cache");
  };
  renew();
  const descriptor row{f32(), bfyx(), {1, 1, 1, 40}};
  const auto work = [&] { return !prepare(guest, reorder({}, scale(2)), {row}, {row}).kernel().empty(); };
  const auto recovers = [&] {
    const bool right = doubles_a_ramp(guest);
    renew();
    return right;
  };
  // A binary that the driver turns down, or will not hand out, is only a miss.
  const std::set<std::string_view> loading{"clCreateProgramWithBinary", "clBuildProgram"},
      saving{"clGetProgramInfo"};
  CHECK(fail_in_turn(work, recovers, cache_is_warm ? loading : saving, 3)
            .contains(cache_is_warm ? "clCreateProgramWithBinary" : "clCreateProgramWithSource"));
}

TEST_CASE("a binary that the driver will not hand out costs only its entry") {
  const scratch_folder folder;
  const context owner;
  owner.use_disk_cache(folder / "");
  const shim::hook fault(
      [](std::string_view name) { return name == "clGetProgramInfo" ? CL_OUT_OF_HOST_MEMORY : CL_SUCCESS; });
  CHECK(doubles_a_ramp(owner));
  CHECK(owner.statistics().programs_not_saved == 1);
  CHECK(folder.entries() == 0);
}

TEST_CASE("a failed build carries its log") {
  detail::program_cache& programs = detail::engine_of(test_context()).programs();
  const auto build = [&] {
    programs.kernel("broken", "kernel void broken(global int* to) { *to = missing_name; }", "-DSOME=1");
  };
  CHECK_THROWS_AS(build(), build_error);
  CHECK_THROWS_WITH(build(), ContainsSubstring("missing_name") && ContainsSubstring("-DSOME=1"));
}

TEST_CASE("without a platform, the message says what to install") {
  const shim::hook no_driver([](std::string_view) { return -1001; });
  CHECK(devices().empty());
  CHECK_THROWS_WITH(context(), ContainsSubstring("apt install pocl-opencl-icd"));
}
