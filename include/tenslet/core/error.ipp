#pragma once

#include <tenslet/core/error.hpp>

namespace tenslet::detail {

TENSLET_INLINE status refusal_of(std::initializer_list<piece> pieces) { return status(joined(pieces)); }

TENSLET_INLINE void throw_invalid_request(std::initializer_list<piece> pieces) {
  throw invalid_request(joined(pieces));
}

TENSLET_INLINE void require(const status& outcome) {
  if (!outcome) fail(outcome.reason());
}

}  // namespace tenslet::detail
