// POSITIONAL: the old way to pass arguments, for the operators that do not have structs yet.
#pragma once

#include <tenslet/plan/launch_builder.hpp>
#include <tenslet/plan/read_ahead.hpp>
#include <tenslet/plan/walk.hpp>

namespace tenslet::detail {
namespace sources {
inline constexpr std::string_view arrange_frame = "#include \"arrange/frame.cl\"\n";
inline constexpr std::string_view arrange_place = "#include \"arrange/place.cl\"\n";
inline constexpr std::string_view arrange_reshape = "#include \"arrange/reshape.cl\"\n";
inline constexpr std::string_view common_cpu = "#include \"common/cpu.cl\"\n";
inline constexpr std::string_view common_epilogue = "#include \"common/epilogue.cl\"\n";
inline constexpr std::string_view common_fill = "#include \"common/fill.cl\"\n";
inline constexpr std::string_view common_index = "#include \"common/index.cl\"\n";
inline constexpr std::string_view common_input = "#include \"common/input.cl\"\n";
inline constexpr std::string_view common_integer_steps = "#include \"common/integer_steps.cl\"\n";
inline constexpr std::string_view common_output = "#include \"common/output.cl\"\n";
inline constexpr std::string_view common_read_ahead = "#include \"common/read_ahead.cl\"\n";
inline constexpr std::string_view common_steps = "#include \"common/steps.cl\"\n";
inline constexpr std::string_view common_sums = "#include \"common/sums.cl\"\n";
inline constexpr std::string_view common_tensor = "#include \"common/tensor.cl\"\n";
inline constexpr std::string_view common_transfer = "#include \"common/transfer.cl\"\n";
inline constexpr std::string_view common_types = "#include \"common/types.cl\"\n";
inline constexpr std::string_view common_vectors = "#include \"common/vectors.cl\"\n";
inline constexpr std::string_view common_view = "#include \"common/view.cl\"\n";
inline constexpr std::string_view common_walk = "#include \"common/walk.cl\"\n";
inline constexpr std::string_view common_words = "#include \"common/words.cl\"\n";
inline constexpr std::string_view convolution_depthwise = "#include \"convolution/depthwise.cl\"\n";
inline constexpr std::string_view convolution_join = "#include \"convolution/join.cl\"\n";
inline constexpr std::string_view convolution_keep = "#include \"convolution/keep.cl\"\n";
inline constexpr std::string_view convolution_lay_weights = "#include \"convolution/lay_weights.cl\"\n";
inline constexpr std::string_view convolution_multiply_matrix =
    "#include \"convolution/multiply_matrix.cl\"\n";
inline constexpr std::string_view convolution_multiply_portable =
    "#include \"convolution/multiply_portable.cl\"\n";
inline constexpr std::string_view convolution_operands = "#include \"convolution/operands.cl\"\n";
inline constexpr std::string_view convolution_panel = "#include \"convolution/panel.cl\"\n";
inline constexpr std::string_view convolution_pieces = "#include \"convolution/pieces.cl\"\n";
inline constexpr std::string_view convolution_reference = "#include \"convolution/reference.cl\"\n";
inline constexpr std::string_view convolution_runs = "#include \"convolution/runs.cl\"\n";
inline constexpr std::string_view convolution_stem = "#include \"convolution/stem.cl\"\n";
inline constexpr std::string_view convolution_tile = "#include \"convolution/tile.cl\"\n";
inline constexpr std::string_view convolution_tiled = "#include \"convolution/tiled.cl\"\n";
inline constexpr std::string_view copy_blocks = "#include \"copy/blocks.cl\"\n";
inline constexpr std::string_view copy_lines = "#include \"copy/lines.cl\"\n";
inline constexpr std::string_view copy_merged = "#include \"copy/merged.cl\"\n";
inline constexpr std::string_view copy_reference = "#include \"copy/reference.cl\"\n";
inline constexpr std::string_view copy_runs = "#include \"copy/runs.cl\"\n";
inline constexpr std::string_view copy_squares = "#include \"copy/squares.cl\"\n";
inline constexpr std::string_view copy_tiles = "#include \"copy/tiles.cl\"\n";
inline constexpr std::string_view elementwise_reference = "#include \"elementwise/reference.cl\"\n";
inline constexpr std::string_view pool_bands = "#include \"pool/bands.cl\"\n";
inline constexpr std::string_view pool_cells = "#include \"pool/cells.cl\"\n";
inline constexpr std::string_view pool_columns = "#include \"pool/columns.cl\"\n";
inline constexpr std::string_view pool_folds = "#include \"pool/folds.cl\"\n";
inline constexpr std::string_view pool_lines = "#include \"pool/lines.cl\"\n";
inline constexpr std::string_view pool_loads = "#include \"pool/loads.cl\"\n";
inline constexpr std::string_view pool_partial = "#include \"pool/partial.cl\"\n";
inline constexpr std::string_view pool_pixels = "#include \"pool/pixels.cl\"\n";
inline constexpr std::string_view pool_planes = "#include \"pool/planes.cl\"\n";
inline constexpr std::string_view pool_reduction = "#include \"pool/reduction.cl\"\n";
inline constexpr std::string_view pool_reference = "#include \"pool/reference.cl\"\n";
inline constexpr std::string_view pool_separable = "#include \"pool/separable.cl\"\n";
inline constexpr std::string_view pool_sliding = "#include \"pool/sliding.cl\"\n";
inline constexpr std::string_view pool_stretches = "#include \"pool/stretches.cl\"\n";
inline constexpr std::string_view pool_vectors = "#include \"pool/vectors.cl\"\n";
inline constexpr std::string_view pool_windows = "#include \"pool/windows.cl\"\n";
inline constexpr std::string_view resample_cells = "#include \"resample/cells.cl\"\n";
inline constexpr std::string_view resample_columns = "#include \"resample/columns.cl\"\n";
inline constexpr std::string_view resample_formula_taps = "#include \"resample/formula_taps.cl\"\n";
inline constexpr std::string_view resample_frame_source = "#include \"resample/frame_source.cl\"\n";
inline constexpr std::string_view resample_framework_picks = "#include \"resample/framework_picks.cl\"\n";
inline constexpr std::string_view resample_line_taps = "#include \"resample/line_taps.cl\"\n";
inline constexpr std::string_view resample_lines = "#include \"resample/lines.cl\"\n";
inline constexpr std::string_view resample_picked_fill = "#include \"resample/picked_fill.cl\"\n";
inline constexpr std::string_view resample_picks = "#include \"resample/picks.cl\"\n";
inline constexpr std::string_view resample_pixels = "#include \"resample/pixels.cl\"\n";
inline constexpr std::string_view resample_reference = "#include \"resample/reference.cl\"\n";
inline constexpr std::string_view resample_region_taps = "#include \"resample/region_taps.cl\"\n";
inline constexpr std::string_view resample_rows = "#include \"resample/rows.cl\"\n";
inline constexpr std::string_view resample_sampling = "#include \"resample/sampling.cl\"\n";
inline constexpr std::string_view resample_stage = "#include \"resample/stage.cl\"\n";
inline constexpr std::string_view resample_strips = "#include \"resample/strips.cl\"\n";
inline constexpr std::string_view resample_table_taps = "#include \"resample/table_taps.cl\"\n";
inline constexpr std::string_view resample_tensor_source = "#include \"resample/tensor_source.cl\"\n";
inline constexpr std::string_view resample_tiles = "#include \"resample/tiles.cl\"\n";
inline constexpr std::string_view resample_weights = "#include \"resample/weights.cl\"\n";
inline constexpr std::string_view softmax_reference = "#include \"softmax/reference.cl\"\n";
inline constexpr std::string_view vendor_nvidia = "#include \"vendor/nvidia.cl\"\n";
inline constexpr std::string_view vendor_nvidia_trials = "#include \"vendor/nvidia_trials.cl\"\n";
}  // namespace sources
using indices = std::vector<std::int64_t>;
template <class Value>
indices flattened(const Value& value) {
  std::vector<argument> list;
  argument_writer(list).write("", "", value);
  indices words;
  for (const argument& each : list) words.insert(words.end(), each.words.begin(), each.words.end());
  return words;
}
inline void append_divider(indices& words, std::int64_t divisor) {
  for (const std::int64_t word : kernel::divider(divisor).words()) words.push_back(word);
}
inline indices view_words(const descriptor& tensor) { return flattened(kernel_view(tensor)); }

class positional_builder : launch_builder {
public:
  using self = positional_builder;
  positional_builder(plan& owner, std::string_view kernel, std::initializer_list<std::string_view> files)
      : launch_builder(owner) {
    launch_.kernel = kernel;
    launch_.positional = true;
    for (const std::string_view file : files) body_ += file;
  }
  template <class Constants>
  self& constants(const Constants& values) {
    launch_builder::constants(values);
    return *this;
  }
  self& declare(std::string_view role, const format& tensor) {
    launch_builder::declare(role, tensor);
    std::string upper(role);
    for (char& letter : upper) letter = option_text::upper_case(letter);
    if (role == "input" || role == "output")
      append(head_, "#include \"common/", role, ".cl\"\n");
    else
      append(head_, "#define TENSOR(name) ", role, "_##name\n#define OPTION(name) ", upper, "_##name\n",
             sources::common_tensor);
    return *this;
  }
  self& tensor(std::string_view role, buffer_id id, const descriptor& described) {
    return declare(role, {described.type, described.layout})
        .buffer(role, id)
        .numbers("view", text(role, "_view"), view_words(described));
  }
  self& buffer(std::string_view name, buffer_id id) {
    add("", name, argument::form::buffer).buffer = id;
    return *this;
  }
  self& numbers(std::string_view type, std::string_view name, const indices& words) {
    add(type, name, argument::form::indices).words = words;
    return *this;
  }
  self& number(std::string_view name, std::int64_t value) { return numbers("index_t", name, {value}); }
  self& dividers(std::string_view type, std::string_view name, std::initializer_list<std::int64_t> divisors) {
    indices words;
    for (const std::int64_t divisor : divisors) append_divider(words, divisor);
    return numbers(type, name, words);
  }
  self& floats(std::string_view type, std::string_view name, std::span<const float> values) {
    add(type, name, argument::form::floats).floats.assign(values.begin(), values.end());
    return *this;
  }
  self& local_memory(std::string_view type, std::string_view name, std::int64_t bytes) {
    add(type, name, argument::form::local_memory).words = {bytes};
    return *this;
  }
  self& local_array(std::string_view type, std::string_view name, std::string_view length) {
    add(type, name, argument::form::local_array).length = length;
    return *this;
  }
  self& walks(const walk& order) {
    return constants(order.constants()).numbers("walk", "order", flattened(order.argument()));
  }
  self& fuse(const problem& task, bool aligned_runs = false, std::optional<buffer_id> first_tensor = {}) {
    launch_builder::fuse(task, {aligned_runs, first_tensor});
    head_ += sources::common_epilogue;
    return *this;
  }
  self& items(std::int64_t count, std::int64_t group_size = 64) {
    launch_builder::items(count, group_size);
    return *this;
  }
  self& groups(std::int64_t count, std::int64_t group_size) {
    launch_builder::groups(count, group_size);
    return *this;
  }
  self& fixed_group_size() {
    launch_builder::fixed_group_size();
    return *this;
  }
  self& set_up() {
    launch_builder::set_up();
    return *this;
  }
  using launch_builder::group_count;
  void finish() {
    launch_.source = text(sources::common_steps, sources::common_types, sources::vendor_nvidia, head_, body_,
                          launch_.source);
    owner_.launches.push_back(std::move(launch_));
  }

private:
  argument& add(std::string_view type, std::string_view name, argument::form kind) {
    return launch_.arguments.emplace_back(argument{.path = text("given.", name), .type = type, .kind = kind});
  }
  std::string head_, body_;
};
}  // namespace tenslet::detail
