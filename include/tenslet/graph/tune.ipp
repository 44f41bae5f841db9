#pragma once

#include <algorithm>
#include <chrono>
#include <map>

#include <tenslet/api/detail/kernel_search.hpp>
#include <tenslet/graph/state.hpp>
#include <tenslet/graph/tune.hpp>

namespace tenslet::detail {

class graph_tuner {
public:
  graph_tuner(const compiled_graph& network, const graph_tuning_options& options)
      : network_(network), state_(network.state()), options_(options) {}

  graph_tuning run(tensor_list inputs, tensor_list outputs) {
    const std::vector<layer> due = untuned_layers(inputs, outputs);
    done_.left = due.size();
    for (const layer& each : due) {
      if (!has_time()) return done_;
      try {
        search(each);
      } catch (const build_error& failure) {
        done_.passed_over.push_back(text(each.first->name, ": its reference kernel: ", failure.what()));
        --done_.left;
      }
    }
    has_time();
    return done_;
  }

private:
  /// Nodes with the same problem.
  struct layer {
    const node* first;
    problem task;
    std::size_t nodes = 0;
    double seconds = 0;
  };

  /// The most costly first.
  std::vector<layer> untuned_layers(tensor_list inputs, tensor_list outputs) {
    const std::vector<node_time> times = network_.profile(inputs, outputs, 3);
    std::vector<layer> layers;
    std::map<std::string, std::size_t> places;
    for (std::size_t number = 0; number < times.size(); ++number) {
      const node& each = state_.net.nodes[number];
      const problem task = tuned_form(state_.nodes[number].task);
      if (each.call.candidates(task.tags()).size() == 1 || element_count(task.output().extents) == 0)
        continue;
      const auto [place, is_new] = places.emplace(describe(task), layers.size());
      if (is_new) layers.push_back({&each, task});
      ++layers[place->second].nodes;
      layers[place->second].seconds += times[number].seconds;
    }
    done_.known = std::erase_if(
        layers, [&](const layer& each) { return engine_of(state_.device).tuned_for(each.task).has_value(); });
    std::ranges::stable_sort(layers, std::greater(), &layer::seconds);
    return layers;
  }

  /// A kernel's first variant is its planner's best guess. If that takes twice as long as another kernel, its
  /// other variants are not worth building.
  static bool is_outclassed(const kernel_choice& choice, const std::vector<kernel_time>& times) {
    const auto own = std::ranges::find_if(
        times, [&](const kernel_time& each) { return each.choice.kernel == choice.kernel; });
    return own != times.end() && own->microseconds > 2 * times.front().microseconds;
  }

  /// A search that the budget cuts short counts only if it has found something better.
  void search(const layer& each) {
    // Smaller gains are lost in the noise of the clock.
    constexpr double least_gain = 1.03;
    const request& what = each.first->call;
    kernel_search found(state_.device, what, each.task);
    tuned_layer made{each.first->name, each.nodes};
    bool is_complete = true;
    for (const kernel_choice& choice : suitable_kernels(state_.device, what, each.task)) {
      if (is_outclassed(choice, found.times())) continue;
      is_complete = has_time();
      if (!is_complete) break;
      const bool is_first = found.times().empty();
      found.add(choice);
      if (is_first && !found.times().empty()) made.before = found.times().front();
    }
    for (const std::string& line : found.passed_over()) done_.passed_over.push_back(made.name + ": " + line);
    if (found.times().empty()) return;
    const bool has_gained = found.times().front().microseconds * least_gain < made.before.microseconds;
    if (!is_complete && !has_gained && found.passed_over().empty()) return;
    made.after = has_gained ? found.times().front() : made.before;
    found.settle_on(made.after.choice);
    done_.layers.push_back(std::move(made));
    --done_.left;
  }

  /// Also reports the progress.
  bool has_time() {
    done_.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
    if (options_.progress) options_.progress(done_);
    return done_.seconds < options_.seconds;
  }

  const compiled_graph& network_;
  const graph_state& state_;
  const graph_tuning_options& options_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  graph_tuning done_;
};

}  // namespace tenslet::detail

namespace tenslet {

TENSLET_INLINE graph_tuning tune(const compiled_graph& network, detail::tensor_list inputs,
                                 detail::tensor_list outputs, const graph_tuning_options& options) {
  if (!(options.seconds > 0)) detail::fail("tune: the budget must be above 0 seconds, not ", options.seconds);
  return detail::graph_tuner(network, options).run(inputs, outputs);
}

}  // namespace tenslet
