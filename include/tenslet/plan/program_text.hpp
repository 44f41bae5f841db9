// Resolves the #include lines of a program. The kernels' files are part of the library, so the driver could
// not.
#pragma once

#include <string>
#include <string_view>

#include <tenslet/config.hpp>

namespace tenslet::detail {

/// `source` with the text of kernels/PATH in place of each line `#include "PATH"`. The driver's messages keep
/// the files' names and line numbers.
std::string program_text(std::string_view source);

}  // namespace tenslet::detail

#ifndef TENSLET_COMPILED
#include <tenslet/plan/program_text.ipp>
#endif
