// Puts a model's nodes in order, and finds out what it needs before any shape is known.
#pragma once

#include <set>
#include <string>
#include <vector>

#include <tenslet/onnx/description.hpp>

namespace tenslet::onnx_import {

/// Drops the nodes on which no output depends, blanks the outputs that nothing reads, and puts each node
/// after those that it reads.
void schedule(model_description& model);

/// Throws a list of all that a scheduled model needs and tenslet lacks.
void require_support(const model_description& model);

/// The tensors whose values must be known before the model runs.
std::set<std::string> tensors_to_fix(const model_description& model);

}  // namespace tenslet::onnx_import
