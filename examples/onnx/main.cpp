// tenslet-onnx: runs an ONNX model through a tenslet graph.
#include <CLI/CLI.hpp>
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <fstream>
#include <numeric>
#include <random>

#include "common/output_file.hpp"
#include "photo.hpp"
#include "session.hpp"

namespace {

using namespace onnx_import;

struct arguments {
  std::string model, output_folder, layout, photo, labels, dot, cache;
  std::vector<std::string> inputs, passes_off;
  std::int64_t batch = 0;
  std::size_t top = 0;
  photo_options preprocessing;
  bool half = false, plan = false, times = false;
};

void declare(CLI::App& command, arguments& given) {
  command.add_option("model", given.model, "An ONNX file")->required();
  auto* input =
      command.add_option("--input", given.inputs, "A TensorProto file; one for each input, in order")
          ->allow_extra_args(false);
  command.add_option("--output-dir", given.output_folder,
                     "Where output_0.pb and so on are written; . with --input");
  command.add_option("--layout", given.layout, "Forces a layout on the inner tensors of its rank");
  command.add_flag("--f16", given.half, "Stores inner tensors and weights as f16");
  auto* photo = command.add_option("--photo", given.photo, "A JPEG or PNG as the one input")->excludes(input);
  command.add_option("--mean", given.preprocessing.mean, "R,G,B on the 0 to 1 scale; ImageNet's by default")
      ->delimiter(',')
      ->expected(3)
      ->needs(photo);
  command.add_option("--std", given.preprocessing.deviation, "Likewise")
      ->delimiter(',')
      ->expected(3)
      ->needs(photo);
  command
      .add_option("--crop", given.preprocessing.crop, "The share of the photo's shorter side that is kept")
      ->check(CLI::Range(0.01, 1.0))
      ->needs(photo);
  command.add_option("--random", given.batch, "Random inputs, with this for a symbolic batch")
      ->check(CLI::Range(1, 1 << 20))
      ->excludes(input, photo);
  command.add_option("--top", given.top, "Prints so many of the first output's best classes; 5 for a photo");
  command.add_option("--labels", given.labels, "A text file with a class name on each line")
      ->check(CLI::ExistingFile);
  command.add_flag("--plan", given.plan, "Prints each node's kernel, layouts and halos");
  command.add_option("--dot", given.dot, "Writes the plan as a Graphviz file");
  command.add_flag("--times", given.times, "Prints the time of each node, and of a whole run");
  command.add_option("--cache", given.cache, "A folder that keeps built kernels from one start to the next");
  command.add_option("--without", given.passes_off, "Passes to switch off")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::IsMember({"fusion", "layouts", "padding", "in-place", "reuse"}));
}

session_options options_of(const arguments& given) {
  const auto is_on = [&](const char* pass) { return std::ranges::count(given.passes_off, pass) == 0; };
  session_options options{
      given.half, {is_on("fusion"), is_on("layouts"), is_on("padding"), is_on("in-place"), is_on("reuse")}};
  if (!given.layout.empty()) options.passes.layout = tenslet::layout_named(given.layout);
  return options;
}

std::vector<feed> random_feeds(const model_file& file, std::int64_t batch) {
  std::vector<feed> feeds;
  std::mt19937 random;  // NOLINT(cert-msc32-c,cert-msc51-cpp): timings should repeat.
  std::uniform_real_distribution<float> spread(-2, 2);
  for (const typed_shape& input : declared_inputs(file, batch)) {
    if (std::ranges::count(input.extents, -1) > 0)
      fail("the input '", input.name, "' has a symbolic size besides its batch; use --input");
    array values(input.type, input.extents);
    for (std::size_t index = 0; index < values.size(); ++index) values.set(index, spread(random));
    feeds.push_back({input, std::move(values)});
  }
  return feeds;
}

std::vector<feed> feeds_of(const arguments& given, const model_file& file, const tenslet::context& device) {
  if (given.batch > 0) return random_feeds(file, given.batch);
  if (given.photo.empty()) return read_inputs(file, given.inputs);
  return match_inputs(file,
                      {photo_as_input(device, given.photo, declared_inputs(file, 1), given.preprocessing)});
}

std::vector<std::string> read_labels(const std::string& path) {
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  std::vector<std::string> labels;
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with(byte_order_mark)) line.erase(0, byte_order_mark.size());
    if (line.ends_with('\r')) line.pop_back();
    if (line.find('\0') != std::string::npos) fail(path, ": the labels must be UTF-8 text");
    labels.push_back(line);
  }
  return labels;
}

void print_top_classes(const array& output, std::size_t count, const std::vector<std::string>& labels) {
  std::vector<float> scores = output.floats();
  if (output.extents().size() > 1 && !scores.empty())
    scores.resize(scores.size() / static_cast<std::size_t>(output.extents()[0]));
  std::vector<std::size_t> classes(scores.size());
  std::iota(classes.begin(), classes.end(), 0);
  std::ranges::stable_sort(classes, std::greater{}, [&](std::size_t each) {
    return std::isnan(scores[each]) ? -INFINITY : scores[each];
  });
  classes.resize(std::min(count, classes.size()));
  for (const std::size_t each : classes) {
    std::printf("class %4zu  %9.4f  %s\n", each, static_cast<double>(scores[each]),
                each < labels.size() ? labels[each].c_str() : "");
  }
}

/// The median of five batches of back-to-back runs, each of about 50 ms.
double seconds_per_run(const session& model, const tenslet::context& device) {
  const auto time_of = [&](int runs) {
    const auto start = std::chrono::steady_clock::now();
    for (int run = 0; run < runs; ++run) model.run();
    device.finish();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / runs;
  };
  const int runs = static_cast<int>(std::clamp(0.05 / time_of(1), 1.0, 20.0));
  std::array<double, 5> times{};
  for (double& time : times) time = time_of(runs);
  std::ranges::sort(times);
  return times[2];
}

void print_times(const session& model, const tenslet::context& device) {
  const double whole = seconds_per_run(model, device);
  const std::vector<tenslet::node_time> times = model.profile(whole < 0.05 ? 10 : 1);
  for (const auto& [name, kernel, seconds] : times)
    std::printf("%10.1f us  %-32s %s\n", seconds * 1e6, kernel.c_str(), name.c_str());
  std::printf("%s: %.4f ms a run, %zu nodes, %.2f MB of activations, %.2f MB alive together\n",
              device.device().info.name.c_str(), whole * 1e3, times.size(),
              static_cast<double>(model.network().activation_bytes()) / 1e6,
              static_cast<double>(model.network().live_bytes()) / 1e6);
}

/// Writes the outputs into `folder` together with `files`, so that a failure leaves none of either.
void write_outputs(const std::vector<named_array>& outputs, const std::filesystem::path& folder,
                   std::vector<examples::output_file> files) {
  std::string listing;
  for (std::size_t number = 0; number < outputs.size(); ++number) {
    const std::filesystem::path path = folder / tenslet::detail::text("output_", number, ".pb");
    files.push_back({path, tensor_bytes(outputs[number])});
    const array& values = outputs[number].values;
    tenslet::detail::append(listing, path.string(), ": ", type_name(values.type()), ' ', values.extents(),
                            '\n');
  }
  std::filesystem::create_directories(folder);
  examples::write_files(files);
  std::fputs(listing.c_str(), stdout);
}

void run(const arguments& given) {
  const session_options options = options_of(given);
  const model_file file = read_model(given.model);
  const std::vector<std::string> labels = read_labels(given.labels);
  const tenslet::context device;
  if (!given.cache.empty()) device.use_disk_cache(given.cache);
  const session model(device, file, feeds_of(given, file, device), options);
  if (given.plan) std::fputs(model.network().plan().c_str(), stdout);

  model.run();
  const std::vector<named_array> outputs = model.read_outputs();
  if (given.top > 0 || !given.photo.empty())
    print_top_classes(outputs[0].values, given.top > 0 ? given.top : 5, labels);
  if (given.times) print_times(model, device);

  // Files come last, so that no failure can follow them.
  std::vector<examples::output_file> drawing;
  if (!given.dot.empty()) drawing.push_back({given.dot, model.network().dot()});
  const bool has_own_inputs = given.batch > 0 || !given.photo.empty();
  if (given.output_folder.empty() && has_own_inputs) return examples::write_files(drawing);
  write_outputs(outputs, given.output_folder.empty() ? "." : given.output_folder, std::move(drawing));
}

}  // namespace

int main(int count, char** words) {
  try {
    CLI::App command("Runs an ONNX model on an OpenCL device.", "tenslet-onnx");
    arguments given;
    declare(command, given);
    try {
      command.parse(count, words);
    } catch (const CLI::Success& help) {
      return command.exit(help);
    }
    run(given);
    return 0;
  } catch (const std::exception& problem) {
    std::fprintf(stderr, "tenslet-onnx: %s\n", tenslet::detail::printable(problem.what()).c_str());
    return 1;
  }
}
