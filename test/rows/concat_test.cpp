#include "graph/building.hpp"
#include "rows/rows_checks.hpp"

using namespace rows_tests;

TEST_CASE("concat takes many aligned parts, and an epilogue that follows the output's features",
          "[kernels][oclgrind][long]") {
  std::mt19937 random = seeded(1);
  kernel_trials trials;
  std::vector<descriptor> from;
  std::vector<host_tensor> values;
  std::vector<std::pair<std::size_t, std::int64_t>> sources;
  for (std::size_t part = 0; part < 19; ++part) {
    from.push_back({f16{}, byxf{}, {2, part == 18 ? 24 : 8, 3, 2}, {.offset = 8 * draw(random, 0, 2)}});
    values.push_back(reference::random_tensor(random, i8{}, from.back().extents));
    for (std::int64_t feature = 0; feature < from.back().extents[1]; ++feature)
      sources.emplace_back(part, feature);
  }
  std::vector<float> addends(sources.size());
  std::iota(addends.begin(), addends.end(), 0.0F);
  const host_tensor exact = reference::tabulated({2, std::ssize(sources), 3, 2}, [&](const shape& index) {
    const auto [part, feature] = sources[static_cast<std::size_t>(index[1])];
    return values[part][{index[0], feature, index[2], index[3]}] + static_cast<number>(index[1]);
  });
  trials.check_each(concat({}, add(addends)), from, values, {f16{}, byxf{}, exact.extents}, exact);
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
