#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace examples {

/// The .npy file for a row-major array. `type` is NumPy's kind and size in bytes,
/// such as "f2" or "u1"; `data` is in the host's byte order and must be as long as `shape` and `type` say.
std::string npy_bytes(std::string_view type, const std::vector<std::int64_t>& shape,
                      std::span<const std::byte> data);

}  // namespace examples
