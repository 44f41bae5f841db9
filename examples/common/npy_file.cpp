#include "common/npy_file.hpp"

#include <bit>
#include <stdexcept>
#include <string>

namespace examples {

std::string npy_bytes(std::string_view type, const std::vector<std::int64_t>& shape,
                      std::span<const std::byte> data) {
  if (type.size() != 2 || type.find_first_of("fiu") != 0 || type.find_first_of("1248") != 1) {
    throw std::invalid_argument("npy_bytes: '" + std::string(type) + "' is not a type such as f2 or u1");
  }
  std::int64_t bytes = type[1] - '0';
  std::string extents;
  for (const std::int64_t extent : shape) {
    bytes *= extent;
    extents += std::to_string(extent) + ", ";
  }
  if (bytes != std::ssize(data)) {
    throw std::invalid_argument("npy_bytes: the shape needs " + std::to_string(bytes) +
                                " bytes, but there are " + std::to_string(data.size()));
  }

  // Format 1.0: magic, version, a little-endian 16-bit length, and a header that aligns the data to 64 bytes.
  constexpr std::string_view magic("\x93NUMPY\x01\x00", 8);
  std::string header = std::endian::native == std::endian::little ? "{'descr': '<" : "{'descr': '>";
  header += std::string(type) + "', 'fortran_order': False, 'shape': (" + extents + ")}";
  header.append(63 - (magic.size() + 2 + header.size()) % 64, ' ').push_back('\n');
  const std::string length{static_cast<char>(header.size() % 256), static_cast<char>(header.size() / 256)};
  return (std::string(magic) + length + header)
      .append(reinterpret_cast<const char*>(data.data()), data.size());
}

}  // namespace examples
