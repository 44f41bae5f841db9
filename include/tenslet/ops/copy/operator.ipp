#pragma once

#include <tenslet/ops/copy/operator.hpp>

namespace tenslet {

TENSLET_INLINE detail::copy_operation<detail::copy_mode::reorder> reorder(const reorder_parameters& normalize,
                                                                          const epilogue& fused) {
  return {detail::copy_operator(detail::copy_mode::reorder),
          (normalize.mean ? subtract(*normalize.mean) : epilogue()) |
              (normalize.scale ? multiply(*normalize.scale) : epilogue()) | fused};
}

}  // namespace tenslet
