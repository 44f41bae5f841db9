// The options that tenslet-image and tenslet-onnx share.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <stdexcept>
#include <string>
#include <vector>

namespace examples {

/// Red, green and blue, from the numbers that followed `flag`.
inline std::vector<float> colour_of(const std::string& flag, const std::vector<float>& typed) {
  const bool is_finite = std::ranges::all_of(typed, [](float value) { return std::isfinite(value); });
  if (!is_finite || (typed.size() != 1 && typed.size() != 3))
    throw std::runtime_error(flag + " takes one finite number, or three as R,G,B, with a point for decimals");
  return typed.size() == 3 ? typed : std::vector(3, typed[0]);
}

/// The folder tenslet among the user's caches. Empty if the user has no home.
inline std::string default_cache() {
  const auto folder_in = [](const char* variable) {
    const char* path = std::getenv(variable);
    return std::string(path != nullptr && path[0] == '/' ? path : "");
  };
  if (const std::string caches = folder_in("XDG_CACHE_HOME"); !caches.empty()) return caches + "/tenslet";
  const std::string home = folder_in("HOME");
  return home.empty() ? home : home + "/.cache/tenslet";
}

/// Adds --cache and --no-cache to a CLI::App. `folder` ends up empty if no cache is to be used.
template <class Command>
void add_cache_options(Command& command, std::string& folder) {
  folder = default_cache();
  auto* named = command.add_option("--cache", folder, "Where built kernels are kept (~/.cache/tenslet)");
  command
      .add_flag_callback(
          "--no-cache", [&folder] { folder.clear(); }, "Keep no built kernels")
      ->excludes(named->type_name("FOLDER"));
}

}  // namespace examples
