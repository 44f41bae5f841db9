#include "graph/building.hpp"
#include "rows/rows_checks.hpp"

using namespace rows_tests;

namespace {

/// Parts of these `lengths` along `axis`, which are otherwise like `form`. The epilogue adds the feature's
/// number.
void check_concat(kernel_trials& trials, std::mt19937& random, descriptor form, std::size_t axis,
                  const std::vector<std::int64_t>& lengths) {
  std::vector<descriptor> from;
  std::vector<host_tensor> values;
  for (const std::int64_t length : lengths) {
    form.extents[axis] = length;
    from.push_back({form.type, form.layout, form.extents, {.offset = form.spacing.offset}});
    values.push_back(reference::random_tensor(random, form.type, form.extents));
  }
  form.extents[axis] = std::accumulate(lengths.begin(), lengths.end(), std::int64_t{0});
  std::vector<std::int64_t> features(static_cast<std::size_t>(form.extents[1]));
  std::iota(features.begin(), features.end(), 0);
  const bool adds = axis == 1 && lengths.size() > 2;
  const host_tensor exact = reference::tabulated(form.extents, [&](shape index) {
    const auto addend = static_cast<number>(adds ? index[1] : 0);
    auto part = values.begin();
    for (; index[axis] >= part->extents[axis]; ++part) index[axis] -= part->extents[axis];
    return static_cast<number>(static_cast<float>((*part)[index] + addend));
  });
  form.spacing.pitches = {};
  trials.check_each(concat({static_cast<std::int64_t>(axis)}, adds ? add(features) : epilogue()), from,
                    values, form, exact);
}

}  // namespace

TEST_CASE("concat takes many aligned parts, and an epilogue that follows the output's features",
          "[kernels][oclgrind][long]") {
  std::mt19937 random = seeded(1);
  std::vector<std::int64_t> lengths(18, 8);
  lengths.push_back(24);
  kernel_trials trials;
  check_concat(trials, random, {f16{}, byxf{}, {2, 1, 3, 2}, {.offset = 8}}, 1, lengths);
}

TEST_CASE("concat takes any layout and axis", "[.][kernels][thorough]") {
  std::mt19937 random = seeded(2);
  kernel_trials trials;
  for (int turn = 0; turn < 30; ++turn) {
    const descriptor form = random_tensor_form(random, 100);
    std::vector<std::int64_t> lengths(static_cast<std::size_t>(draw(random, 1, 5)));
    for (std::int64_t& length : lengths) length = pick(random, std::array{1, 3, 8, 16, 32, 32});
    check_concat(trials, random, form, turn % 2 == 0 ? 1 : static_cast<std::size_t>(draw(random, 0, 3)),
                 lengths);
  }
}

TEST_CASE("a graph copies the neighbouring parts of a concat in one launch") {
  graph net;
  const descriptor part = graph_tests::planar({1, 8, 4, 4});
  const auto a = net.input("a", part), b = net.input("b", part);
  net.output("y", net.add(softmax(), net.add(concat(), {a, b, a, net.add(relu(), a), b})));
  const detail::network made = detail::run_passes(network_of(net), graph_tests::a_gpu, {});
  REQUIRE(graph_tests::work_of(made) == graph_tests::lines{"reorder | relu", "concat", "reorder", "softmax"});
  const detail::problem task = problem_of(made, made.nodes[1]);
  CHECK(detail::choose(task, made.nodes[1].call.candidates(task.tags()), graph_tests::a_gpu)
            .steps.launches.size() == 1);
}
