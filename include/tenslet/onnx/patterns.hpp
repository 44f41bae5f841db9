// Finds the layers that exporters spell out in many nodes, so that each runs as one operator.
#pragma once

#include <tenslet/onnx/node.hpp>

namespace tenslet::onnx_import {

/// The node's result, if it is the last node of a normalisation, a GELU or an attention; otherwise none. The
/// earlier nodes have been translated one by one. The graph drops them unless something else reads them.
value recognize(const node& last);

}  // namespace tenslet::onnx_import
