// A graph gives what the direct calls give, whatever the types.
#include <deque>

#include "building.hpp"

namespace graph_tests {

namespace {

/// The results of a graph with one input and one output. `build` adds the nodes between them.
template <class Build>
std::vector<number> graph_results(data_type from, const std::vector<number>& given, data_type to,
                                  const Build& build) {
  const shape extents{1, 1, 1, std::ssize(given)};
  graph net;
  const value result = build(net, net.input("x", planar(extents, from)));
  net.output("y", result, planar(result.extents(), to));
  const guarded_tensor input(planar(extents, from), host_tensor(extents, given)),
      output(planar(result.extents(), to));
  net.compile(test_context())(input.tensor(), output.tensor());
  return output.download().values;
}

template <class Operation>
auto one_node(const Operation& what) {
  return [=](graph& net, const value& x) { return net.add(what, x); };
}

/// Draws operations, and runs each both in a graph and as a direct call. Between direct calls, integers lie
/// in i64 and fractions in f32, unless the node names a type. Factors are powers of two and float sums have
/// two terms, so no fusion and no order of a sum may change a bit.
class mixed_graph {
public:
  explicit mixed_graph(unsigned seed) : random_(seeded(seed)) {
    for (int count = 0; count < 2; ++count) {
      const descriptor given = planar({1, 2, 4, 8}, pick(random_, exact_types));
      const host_tensor values = reference::random_tensor(random_, given.type, given.extents,
                                                          pick(random_, std::array{200.0L, 0x1p27L}));
      inputs_.push_back(guarded_tensor(given, values).tensor());
      made_.push_back({net_.input("x", given), inputs_.back()});
    }
    for (int count = 0; count < 6; ++count) grow();
  }

  void check(const compile_options& options) const {
    const compiled_graph run = net_.compile(test_context(), options);
    INFO(run.plan());
    std::vector<guarded_tensor> guarded;
    std::vector<any_tensor> outputs;
    outputs.reserve(expected_.size());
    for (const guarded_tensor& each : expected_)
      outputs.push_back(guarded.emplace_back(each.tensor().descriptor()).tensor());
    run(inputs_, outputs);
    for (std::size_t position = 0; position < outputs.size(); ++position) {
      INFO("output " << position);
      check_stored(guarded[position].download(), expected_[position].download(),
                   outputs[position].descriptor().type);
    }
  }

private:
  static constexpr std::array exact_types{data_type::u8,  data_type::i8,  data_type::u16, data_type::i16,
                                          data_type::u32, data_type::i32, data_type::i64, data_type::f32};

  struct flow {
    value handle;
    any_tensor direct;
    bool is_integer() const { return reference::is_integer(direct.descriptor().type); }
  };

  void grow() {
    const flow x = made_[made_.size() - 1 - random_() % 2];
    const bool can_halve = x.handle.extents()[3] % 2 == 0;
    switch (draw(random_, 0, 9)) {
      case 0:
        return add(reorder({}, pick(random_, std::array{scale(0.5F), dequantize(0.25F, 128)})), {x}, false);
      case 1:
      case 2:
        return add(reorder({}, pick(random_, std::array{scale(4), tenslet::add(-100), relu(), negative(),
                                                        tenslet::abs(), clamp(-7, 300)})),
                   {x}, true);
      case 3:
      case 4:
        return add_pair(x);
      case 5:
        return can_halve ? add(pool<average>({.window = {2}}), {x}, false) : add(permute({1, 0}), {x}, true);
      case 6:
        return can_halve ? add(pool<maximum>({.window = {2}}), {x}, true)
                         : add(convert<saturate>(), {x}, true);
      case 7:
        return can_halve ? add(resample<linear>({.scales = {0.5}}), {x}, false)
                         : add(resample<nearest>({.scales = {2}}), {x}, true);
      case 8:
        return add(concat({.axis = 0}), {x, partner(x)}, true);
      default:
        return add(convolve(weights_), {x}, false);
    }
  }

  flow partner(const flow& x) {
    std::vector<flow> fitting;
    std::ranges::copy_if(made_, std::back_inserter(fitting),
                         [&](const flow& each) { return each.handle.extents() == x.handle.extents(); });
    return pick(random_, fitting);
  }

  void add_pair(const flow& x) {
    const flow y = partner(x);
    const binary last = x.is_integer() && y.is_integer() ? binary::product : binary::minimum;
    add(elementwise(pick(random_, std::array{binary::sum, binary::difference, binary::maximum, last})),
        {x, y}, true);
  }

  template <class Operation>
  void add(const Operation& what, const std::vector<flow>& sources, bool keeps_integers) {
    std::vector<value> handles;
    std::vector<any_tensor> tensors;
    std::vector<descriptor> described;
    for (const flow& each : sources) {
      handles.push_back(each.handle);
      described.push_back(tensors.emplace_back(each.direct).descriptor());
      keeps_integers = keeps_integers && each.is_integer();
    }
    const bool is_named = draw(random_, 0, 3) == 0;
    const data_type type = is_named         ? pick(random_, exact_types)
                           : keeps_integers ? data_type::i64
                                            : data_type::f32;
    const value result = net_.add(what, handles, {.type = is_named ? std::optional(type) : std::nullopt});
    const auto call_into = [&](const any_tensor& output) {
      prepare(test_context(), what, described, {output.descriptor()})(tensors, output);
    };
    made_.push_back({result, any_tensor(test_context(), planar(result.extents(), type))});
    call_into(made_.back().direct);

    if (made_.size() < 7 && draw(random_, 0, 3) != 0) return;
    const any_tensor& output =
        expected_.emplace_back(planar(result.extents(), pick(random_, reference::number_types))).tensor();
    is_named ? reorder(made_.back().direct, output) : call_into(output);
    net_.output("y", result, output.descriptor());
  }

  std::mt19937 random_;
  graph net_;
  any_tensor weights_ =
      guarded_tensor(planar({2, 2, 1, 1}), host_tensor({2, 2, 1, 1}, {-0.5, 1, 2, 0.25})).tensor();
  std::vector<any_tensor> inputs_;
  std::vector<flow> made_;
  std::deque<guarded_tensor> expected_;
};

void check_mixed_graphs(unsigned first_seed, unsigned end_seed) {
  for (unsigned seed = first_seed; seed < end_seed; ++seed) {
    INFO("seed " << seed);
    const mixed_graph drawn(seed);
    drawn.check({});
    if (seed % 4 == 3) drawn.check({.fusion = false});
  }
}

}  // namespace

TEST_CASE("a graph on bytes keeps fractions and signs") {
  const std::vector<number> bytes{0, 64, 128, 255};
  CHECK(graph_results(u8{}, bytes, f32{}, one_node(scale(1 / 256.F))) ==
        std::vector<number>{0, 0.25, 0.5, 255 / 256.0});
  CHECK(graph_results(u8{}, bytes, f32{}, one_node(dequantize(0.125F, 128))) ==
        std::vector<number>{-16, -8, 0, 15.875});
  const any_tensor weights =
      guarded_tensor(planar({1, 1, 1, 1}), host_tensor({1, 1, 1, 1}, {-0x1p-7})).tensor();
  CHECK(graph_results(u8{}, bytes, f32{}, one_node(convolve(weights))) ==
        std::vector<number>{0, -0.5, -1, -255 / 128.0});
}

TEST_CASE("a graph's output saturates") {
  const std::vector<number> given{-1, 256, 300}, saturated{0, 255, 255};
  CHECK(graph_results(i16{}, given, u8{}, [](graph&, const value& x) { return x; }) == saturated);
  CHECK(graph_results(i16{}, given, u8{}, one_node(relu())) == saturated);
}

TEST_CASE("a node without a type gets one that holds its results") {
  graph net;
  const value x = net.input("x", planar({1, 2, 4, 4}, u8{})),
              real = net.input("y", planar({1, 2, 4, 4}, f16{}));
  CHECK(net.add(pool<maximum>({.window = {2, 2}}), x).type() == data_type::u8);
  CHECK(net.add(relu(), x).type() == data_type::u8);
  CHECK(net.add(negative(), x).type() == data_type::i16);
  CHECK(net.add(elementwise(binary::product), {x, x}).type() == data_type::u16);
  CHECK(net.add(convolve(planar({2, 2, 1, 1}, i8{})), x).type() == data_type::i32);
  CHECK(net.add(pool<average>({.window = {2, 2}}), x).type() == data_type::f32);
  CHECK(net.add(resample<linear>({.scales = {2, 2}}), x).type() == data_type::f32);
  CHECK(net.add(softmax(), x).type() == data_type::f32);
  CHECK(net.add(concat(), {x, real}).type() == data_type::f16);
  CHECK(net.add(scale(0.5F), x, {.type = u8{}}).type() == data_type::u8);
}

TEST_CASE("a copy of a graph takes the values from before the copy, and no later ones") {
  graph first;
  const value x = first.input("x", planar({1, 1, 1, 4}));
  graph second = first;
  const value doubled = first.add(scale(2), x), negated = second.add(negative(), x);
  CHECK_THROWS_WITH(second.output("y", doubled), ContainsSubstring("another graph"));
  CHECK_THROWS_WITH(first.add(relu(), negated), ContainsSubstring("another graph"));
}

TEST_CASE("a random graph of mixed types gives what the direct calls give", "[long]") {
  check_mixed_graphs(0, 1);
}

TEST_CASE("more random graphs of mixed types do so", "[long]") { check_mixed_graphs(1, 8); }

TEST_CASE("many random graphs of mixed types do so", "[.][thorough]") { check_mixed_graphs(8, 60); }

}  // namespace graph_tests
