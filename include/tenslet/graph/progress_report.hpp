// How a graph tells of a long build. The public headers only name it, which spares them <functional>.
#pragma once

#include <cstddef>
#include <functional>

namespace tenslet::detail {

struct progress_report {
  /// May be empty.
  std::function<void(std::size_t done, std::size_t total)> after_node{};
};

}  // namespace tenslet::detail
