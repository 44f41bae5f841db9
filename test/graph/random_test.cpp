// Seeded random graphs against the host, with each pass off in turn. All numbers are small integers, so
// neither fusion nor the order of a sum may change a single bit.
#include <deque>

#include "building.hpp"
#include "reference/convolution.hpp"
#include "reference/pool.hpp"

namespace graph_tests {

namespace {

class random_graph {
public:
  random_graph(unsigned seed, int nodes, data_type type) : random_(seeded(seed)), type_(type) {
    const descriptor given{type, byxf{}, {2, 8, draw(random_, 4, 7), draw(random_, 4, 7)}};
    made_.push_back({net_.input("x", given), {integers(given.extents, 3), integers(given.extents, 3)}});
    for (const host_tensor& values : made_[0].runs) inputs_.emplace_back(given, values);
    while (std::ssize(made_) <= nodes) grow();
    for (const flow& each : made_) {
      if (!each.is_read || draw(random_, 0, 9) == 0) results_.push_back(&each);
    }
    for (const flow* each : results_) net_.output("y", each->handle, byxf{});
  }

  /// The third run has the first one's input, and finds whatever the others left in the arenas.
  void check(const compile_options& options) const {
    const compiled_graph run = net_.compile(test_context(), options);
    INFO(run.plan());
    for (const std::size_t turn : {0U, 1U, 0U}) {
      std::vector<guarded_tensor> guarded;
      std::vector<any_tensor> outputs;
      outputs.reserve(results_.size());
      for (const flow* each : results_)
        outputs.push_back(guarded.emplace_back(descriptor{type_, byxf{}, each->handle.extents()}).tensor());
      run(inputs_[turn].tensor(), outputs);
      for (std::size_t number = 0; number < results_.size(); ++number)
        check_stored(guarded[number].download(), results_[number]->runs[turn], type_);
    }
  }

private:
  /// A value, and what it holds for each of two inputs.
  struct flow {
    value handle;
    std::array<host_tensor, 2> runs;
    bool is_read = false;
  };

  host_tensor integers(const shape& extents, std::int64_t magnitude) {
    return reference::random_tensor(random_, i8{}, extents, static_cast<number>(magnitude));
  }

  /// `rule` gives the result's elements in a run.
  template <class Rule>
  void keep(const value& handle, Rule rule) {
    made_.push_back({handle, {rule(0U), rule(1U)}});
  }

  template <class Rule>
  void keep_by_element(const value& handle, Rule rule) {
    keep(handle, [&](std::size_t run) {
      host_tensor result(handle.extents());
      reference::for_each_index(result.extents, [&](const shape& at) { result[at] = rule(run, at); });
      return result;
    });
  }

  /// Mostly one of the latest values, so that the graph grows deep.
  flow& source() {
    const std::int64_t last = std::ssize(made_) - 1;
    flow& chosen = made_[static_cast<std::size_t>(
        draw(random_, std::max<std::int64_t>(last - draw(random_, 0, 4), 0), last))];
    chosen.is_read = true;
    return chosen;
  }

  /// A value with the extents of `first`, but for one axis. It may be `first` itself.
  flow& partner(const flow& first, std::size_t free_axis) {
    std::vector<flow*> fitting;
    for (flow& each : made_) {
      shape extents = each.handle.extents();
      if (free_axis < 4) extents[free_axis] = first.handle.extents()[free_axis];
      if (extents == first.handle.extents()) fitting.push_back(&each);
    }
    flow& chosen = *pick(random_, fitting);
    chosen.is_read = true;
    return chosen;
  }

  void grow() {
    const flow& x = source();
    const bool is_large = x.runs[0].largest_magnitude() > 8 || x.runs[1].largest_magnitude() > 8;
    const bool is_long = element_count(x.handle.extents()) > 1500;
    const std::int64_t kind = draw(random_, 0, 12);
    if (is_large) {
      keep_by_element(net_.add(clamp(-2, 3), x.handle), [&](std::size_t run, const shape& at) {
        return std::clamp<number>(x.runs[run][at], -2, 3);
      });
    } else if (is_long || kind == 0) {
      add_crop(x);
    } else if (kind <= 5) {
      add_convolution(x, kind == 5);
    } else if (kind == 6) {
      const flow& y = partner(x, 4);
      keep_by_element(net_.add(elementwise(binary::sum), {x.handle, y.handle}),
                      [&](std::size_t run, const shape& at) { return x.runs[run][at] + y.runs[run][at]; });
    } else if (kind == 7) {
      const pool_parameters given{.window = {3, 3}, .stride = {1, 1}, .pad_begin = {1, 1}, .pad_end = {1, 1}};
      keep(net_.add(pool<maximum>(given), x.handle), [&](std::size_t run) {
        return reference::pool(pooling::maximum, given, x.runs[run], type_).values;
      });
    } else if (kind >= 10) {
      add_renaming(x, kind == 10);
    } else {
      add_concats(x, draw(random_, 0, 3) == 0 ? 2 : 1);
    }
  }

  /// Few weights are not zero, which keeps every sum exact in f16.
  void add_convolution(const flow& x, bool inverse) {
    const std::int64_t features = x.handle.extents()[1], window = draw(random_, 1, 3),
                       pad = draw(random_, 0, window - 1);
    const std::int64_t stride = inverse ? 2 : 1;
    const shape extents = inverse ? shape{features, 8, window, window} : shape{8, features, window, window};
    host_tensor weights(extents);
    for (int count = 0; count < 40; ++count)
      weights.values[random_() % weights.values.size()] = draw(random_, -1, 1);
    const any_tensor stored = guarded_tensor(planar(extents, type_), weights).tensor();
    const convolution_parameters given{.stride = {stride, stride},
                                       .pad_begin = {pad, pad},
                                       .output_size = {x.handle.extents()[2], x.handle.extents()[3]}};
    const value result = net_.add(inverse ? deconvolve(stored, given) : convolve(stored, given), x.handle);
    keep(result, [&](std::size_t run) {
      return reference::convolve(x.runs[run], weights, result.extents(),
                                 {inverse, given.stride, {1, 1}, given.pad_begin})
          .sums;
    });
  }

  void add_crop(const flow& x) {
    crop_parameters box{shape::filled(4, 0), x.handle.extents()};
    const std::size_t axis = box.extents[1] > 8 ? 1 : 2;
    box.extents[axis] = axis == 1 ? 8 : (box.extents[2] + 2) / 2;
    box.begin[axis] = draw(random_, 0, 1) * (x.handle.extents()[axis] - box.extents[axis]);
    keep_by_element(net_.add(crop(box), x.handle), [&](std::size_t run, shape at) {
      at[axis] += box.begin[axis];
      return x.runs[run][at];
    });
  }

  void add_renaming(const flow& x, bool reshapes) {
    const std::size_t first = random_() % 4, second = (first + 1 + random_() % 3) % 4;
    shape extents = x.handle.extents(), order{0, 1, 2, 3};
    if (reshapes) {
      const std::int64_t factor = extents[first] % 2 == 0 ? 2 : extents[first];
      extents[first] /= factor, extents[second] *= factor;
      return keep(net_.add(reshape(extents), x.handle),
                  [&](std::size_t run) { return host_tensor(extents, x.runs[run].values); });
    }
    std::swap(order[first], order[second]);
    keep_by_element(net_.add(permute(order), x.handle), [&](std::size_t run, shape at) {
      std::swap(at[first], at[second]);
      return x.runs[run][at];
    });
  }

  /// Sometimes a second concat joins the same parts and one more, as in a DenseNet.
  void add_concats(const flow& x, std::size_t axis) {
    std::vector<const flow*> parts{&x, &partner(x, axis)};
    add_concat(parts, axis);
    if (draw(random_, 0, 1) == 0) return;
    parts.insert(draw(random_, 0, 1) == 0 ? parts.begin() : parts.end(), &partner(x, axis));
    add_concat(parts, axis);
  }

  void add_concat(const std::vector<const flow*>& parts, std::size_t axis) {
    std::vector<value> handles;
    handles.reserve(parts.size());
    for (const flow* part : parts) handles.push_back(part->handle);
    keep_by_element(net_.add(concat({.axis = static_cast<std::int64_t>(axis)}), handles),
                    [&](std::size_t run, shape at) {
                      auto part = parts.begin();
                      for (; at[axis] >= (*part)->handle.extents()[axis]; ++part)
                        at[axis] -= (*part)->handle.extents()[axis];
                      return (*part)->runs[run][at];
                    });
  }

  std::mt19937 random_;
  data_type type_;
  graph net_;
  std::deque<flow> made_;
  std::vector<guarded_tensor> inputs_;
  std::vector<const flow*> results_;
};

const std::array<compile_options, 7> each_pass_off{{{.padding = true},
                                                    {.fusion = false},
                                                    {.layouts = false},
                                                    {.padding = false},
                                                    {.in_place = false},
                                                    {.reuse = false},
                                                    {false, false, false, false, false}}};

}  // namespace

TEST_CASE("random graphs give the host's results with each pass off, on first and later runs", "[long]") {
  for (unsigned seed = 0; seed < 12; ++seed) {
    INFO("seed " << seed);
    const random_graph drawn(seed, 16, f32{});
    for (const compile_options& options : each_pass_off) drawn.check(options);
    if (seed == 0) drawn.check({.layout = b_fs_yx_fsv16{}});
  }
}

// Hidden, since it builds hundreds of programs.
TEST_CASE("larger random graphs do so in f16 and in forced layouts", "[.][thorough]") {
  for (unsigned seed = 100; seed < 108; ++seed) {
    INFO("seed " << seed);
    const random_graph drawn(seed, 40, f16{});
    for (const compile_options& options : each_pass_off) drawn.check(options);
    for (const layout& order : {bfyx::value, b_fs_yx_fsv16::value}) drawn.check({.layout = order});
  }
}

}  // namespace graph_tests
