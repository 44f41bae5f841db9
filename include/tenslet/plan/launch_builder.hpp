// Puts one launch together: its source, its build options, and its arguments in the kernel's order.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <tenslet/kernels/common.hpp>
#include <tenslet/plan/epilogue_text.hpp>
#include <tenslet/plan/plan.hpp>
#include <tenslet/plan/problem.hpp>
#include <tenslet/plan/signature.hpp>

/// The members of a struct of build options, each named once. Hana's reflection would do the same, at a cost
/// of a second to every file that includes tenslet.
#define TENSLET_CONSTANTS(...) \
  std::int64_t __VA_ARGS__;    \
  static constexpr std::string_view names = #__VA_ARGS__

namespace tenslet::detail {

/// A kernel's `strides`: the offset, then a stride and a lead for each axis. The padding of a blocked axis
/// is its lead, since it moves elements between blocks; all other padding is part of the offset. A plane
/// has the length of its rows in y's place, and the stride of its blocks in x's.
inline indices strides_of(const descriptor& tensor) {
  const addressing addresses(tensor);
  const bool has_plane = tensor.layout.has(axis::plane);
  indices words(1 + 2 * maximum_rank);
  words[0] = tensor.spacing.offset;
  for (const axis which : tensor_axes) {
    const axis_addressing& along = addresses[which];
    const bool in_plane = has_plane && (which == axis::y || which == axis::x);
    words[1 + slot(which)] = !in_plane          ? along.stride
                             : which == axis::y ? addresses[axis::x].padded()
                                                : addresses[axis::plane].stride;
    if (along.block > 1 || in_plane) {
      words[1 + maximum_rank + slot(which)] = along.pad_begin;
    } else {
      words[0] += along.pad_begin * along.stride;
    }
  }
  return words;
}

/// A kernel's `view`: strides, extents, stored extents, and the end of a plane.
inline indices view_words(const descriptor& tensor) {
  const addressing addresses(tensor);
  indices words = strides_of(tensor);
  for (const std::int64_t extent : on_all_axes(tensor.extents, 1)) words.push_back(extent);
  for (const std::int64_t extent : addresses.stored_extents()) words.push_back(extent);
  words.push_back(addresses.plane_end());
  return words;
}

/// Calls that add arguments come in the order of the kernel's parameters. `finish` appends the launch to the
/// plan. The program is: the common files, each declared tensor's functions, the epilogue, `files`, then the
/// entry point.
class launch_builder {
public:
  launch_builder(plan& owner, std::string_view kernel, std::initializer_list<std::string_view> files)
      : owner_(owner) {
    launch_.kernel = kernel;
    append(launch_.source, sources::common_index, sources::common_cpu, sources::common_types,
           sources::common_words, sources::common_steps, sources::common_integer_steps);
    for (const std::string_view file : files) body_ += file;
  }

  /// Each member `name` of a struct of TENSLET_CONSTANTS becomes -DNAME=value.
  template <class Constants>
  launch_builder& constants(const Constants& values) {
    using list = std::array<std::int64_t, sizeof(Constants) / sizeof(std::int64_t)>;
    define(Constants::names, std::bit_cast<list>(values).data());
    return *this;
  }

  /// Gives the kernel `ROLE_type`, `ROLE_offset` and the rest of kernels/common/tensor.cl. Adds no argument.
  [[gnu::noinline]] launch_builder& declare(std::string_view role, const format& tensor) {
    launch_.options += format_options(role, tensor).view();
    append(launch_.source, "#define TENSOR(name) ", role, "_##name\n#define OPTION(name) ", upper_case(role),
           "_##name\n", sources::common_tensor, "#undef TENSOR\n#undef OPTION\n");
    return *this;
  }

  /// Declares a tensor, and adds two arguments: its pointer and its `view`.
  [[gnu::noinline]] launch_builder& tensor(std::string_view role, buffer_id id, const descriptor& described) {
    declare(role, {described.type, described.layout});
    if (role == "output") output_extents(described.extents);
    return buffer(role, id).numbers("view", text(role, "_view"), view_words(described));
  }

  [[gnu::noinline]] launch_builder& buffer(std::string_view name, buffer_id id) {
    add("", name, argument::form::buffer).buffer = id;
    return *this;
  }

  /// `type` is the kernel's name for a struct of nothing but `index_t`.
  [[gnu::noinline]] launch_builder& numbers(std::string_view type, std::string_view name,
                                            const indices& words) {
    add(type, name, argument::form::indices).words = words;
    return *this;
  }
  [[gnu::noinline]] launch_builder& number(std::string_view name, std::int64_t value) {
    return numbers("index_t", name, {value});
  }

  /// A `divider`, or a struct of them.
  [[gnu::noinline]] launch_builder& dividers(std::string_view type, std::string_view name,
                                             std::initializer_list<std::int64_t> divisors) {
    indices& words = add(type, name, argument::form::indices).words;
    for (const std::int64_t divisor : divisors) append_divider(words, divisor);
    return *this;
  }

  /// A `float`, or a vector or struct of them.
  [[gnu::noinline]] launch_builder& floats(std::string_view type, std::string_view name,
                                           std::span<const float> values) {
    add(type, name, argument::form::floats).floats.assign(values.begin(), values.end());
    return *this;
  }

  /// A `local` pointer, for tiles whose size follows the extents and so must not be a build option.
  [[gnu::noinline]] launch_builder& local_memory(std::string_view type, std::string_view name,
                                                 std::int64_t bytes) {
    add(type, name, argument::form::local_memory).words = {bytes};
    return *this;
  }

  /// A `local` array, whose `length` is a constant of the program.
  launch_builder& local_array(std::string_view type, std::string_view name, std::string_view length) {
    add(type, name, argument::form::local_array).length = length;
    return *this;
  }

  /// Lets an operand of these very extents get the same code whichever of them are 1. Adds no argument.
  launch_builder& output_extents(const shape& extents) {
    output_extents_ = extents;
    return *this;
  }

  /// Adds the arguments behind EPILOGUE_PARAMETERS, and generates what kernels/common/epilogue.cl describes.
  /// `aligned_runs` vouches that every run in which an operand is read is one aligned word. `first_tensor`
  /// names the buffer of a tensor that the planner itself has put before the caller's.
  [[gnu::noinline]] launch_builder& fuse(const problem& task, bool aligned_runs = false,
                                         std::optional<buffer_id> first_tensor = {}) {
    const std::size_t integer_steps = task.leading_integer_steps().in_64_bits();
    epilogue_text code;
    code.aligned_runs = aligned_runs;
    code.first_tensor = first_tensor;
    std::size_t number = 0;
    for (const step& each : task.fused.steps()) pass_step(each, number++ < integer_steps, code);
    if (!code.lists.empty()) {
      buffer("lists", owner_.add_table(code.lists));
      code.add_parameter("const global float*", " restrict", "lists");
    }
    if (!code.integers.empty()) {
      buffer("integers", owner_.add_table(code.integers));
      code.add_parameter("const global long*", " restrict", "integers");
    }
    append(launch_.options, " -DHAS_EPILOGUE=", number > 0 ? 1 : 0,
           " -DHAS_INTEGER_STEPS=", integer_steps > 0 ? 1 : 0,
           " -DHAS_FLOAT_STEPS=", number > integer_steps ? 1 : 0);
    append(launch_.source, code.source(), sources::common_epilogue);
    return *this;
  }

  /// `items` work items in groups of any size. The kernel must ignore the items past the last.
  launch_builder& items(std::int64_t count, std::int64_t group_size = 64) {
    launch_.flexible_groups = true;
    return groups(ceil_divide(count, group_size), group_size);
  }

  /// Groups of exactly this size. If the device cannot run them, the next candidate is tried.
  launch_builder& groups(std::int64_t count, std::int64_t group_size) {
    launch_.groups = count;
    launch_.group_size = group_size;
    return *this;
  }

  /// Lets the compiler rely on the size of the groups, which is then a part of the program.
  launch_builder& fixed_group_size() {
    launch_.fixed_group_size = true;
    return *this;
  }

  std::int64_t group_count() const { return launch_.groups; }

  launch_builder& set_up() {
    launch_.set_up = true;
    return *this;
  }

  [[gnu::noinline]] void finish() {
    launch_.source += body_;
    owner_.launches.push_back(std::move(launch_));
  }

  [[gnu::noinline]] ~launch_builder() = default;

private:
  void pass_step(const step& each, bool is_integer, epilogue_text& code) {
    append(code.float_steps, is_integer ? "  if (from_start) " : "  ", "value = step_", each.name, "(value");
    if (is_integer) append(code.integer_steps, "  value = integer_", each.name, "(value");
    for (const operand& value : each.operands) {
      append(code.float_steps, ", ", pass(value, code));
      if (is_integer) append(code.integer_steps, ", ", pass_integer(value, code));
    }
    code.float_steps += ");\n";
    if (is_integer) code.integer_steps += ", overflowed);\n";
  }

  /// The expression for the exact value of an operand that `pass` has just added.
  std::string pass_integer(const operand& value, epilogue_text& code) {
    if (value.tensor() != nullptr) {
      const std::string name = text("operand", code.tensors - 1);
      return text("fused->", name, '[', name, "_locate(fused->", name, "_strides, broadcast(at, ",
                  varying_axes(value.tensor()->descriptor), "))]");
    }
    const std::string name = text("integer", code.scalars++);
    number(name, std::ssize(code.integers));
    code.add_parameter("index_t", "", name);
    code.integers.insert(code.integers.end(), value.integers().begin(), value.integers().end());
    return text("fused->integers[fused->", name, value.is_scalar() ? "]" : " + at.f]");
  }

  /// Adds an operand's arguments, and returns the expression for its value in a lane.
  std::string pass(const operand& value, epilogue_text& code) {
    if (value.tensor() != nullptr) return pass_tensor(value.tensor()->descriptor, code);
    const std::string name = text("scalar", code.scalars++);
    if (value.is_scalar()) {
      floats("float", name, value.values());
      code.add_parameter("float", "", name);
      return text("fused->", name);
    }
    // The list of an image's few features is an argument too, which costs no load.
    if (std::array<float, 4> few{}; value.values().size() <= few.size()) {
      std::copy(value.values().begin(), value.values().end(), few.begin());
      floats("float4", name, few);
      code.add_parameter("float4", "", name);
      return text("of_feature(fused->", name, ", feature)");
    }
    number(name, static_cast<std::int64_t>(code.lists.size()));
    code.add_parameter("index_t", "", name);
    code.lists.insert(code.lists.end(), value.values().begin(), value.values().end());
    return text("fused->lists[fused->", name, " + feature]");
  }

  std::string pass_tensor(const descriptor& tensor, epilogue_text& code) {
    const std::string name = text("operand", code.tensors), strides = text(name, "_strides");
    declare(name, {tensor.type, tensor.layout});
    const std::size_t position = code.tensors++;
    const buffer_id given{buffer_id::role::operand, code.first_tensor ? position - 1 : position};
    buffer(name, position == 0 ? code.first_tensor.value_or(given) : given)
        .numbers("strides", strides, strides_of(tensor));
    code.add_parameter(text("const global ", name, "_type*"), " restrict", name);
    code.add_parameter("strides", "", strides);
    append(code.loads, "float ", name, "[LONGEST_RUN];\n", name, "_gather(", name, ", count, fused->", name,
           ", fused->", strides, ", ", varying_axes(tensor), ", first, axis, ", code.aligned_runs ? 1 : 0,
           ");\n");
    return text(name, "[lane]");
  }

  /// A bit for each axis along which an operand is not broadcast.
  int varying_axes(const descriptor& tensor) const {
    int bits = 0;
    const coordinate extents = on_all_axes(tensor.extents, 1);
    for (const axis which : tensor_axes) {
      if (extents[slot(which)] != 1 || tensor.extents == output_extents_) bits |= 1 << slot(which);
    }
    return bits;
  }

  argument& add(std::string_view type, std::string_view name, argument::form kind) {
    argument& added = launch_.arguments.emplace_back();
    added.type = type;
    added.name = name;
    added.kind = kind;
    return added;
  }

  /// `names` is "first, second", with a value for each.
  [[gnu::noinline]] void define(std::string_view names, const std::int64_t* values) {
    for (std::size_t begin = 0; begin < names.size();) {
      const std::size_t end = std::min(names.find(',', begin), names.size());
      append(launch_.options, " -D", upper_case(names.substr(begin, end - begin)), '=', *values++);
      begin = end + 2;
    }
  }

  static std::string upper_case(std::string_view name) {
    std::string upper(name);
    for (char& letter : upper) letter = option_text::upper_case(letter);
    return upper;
  }

  plan& owner_;
  launch launch_;
  std::string body_;
  shape output_extents_;
};

}  // namespace tenslet::detail
