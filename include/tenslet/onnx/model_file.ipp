// Reads a model's file into a description, with its local functions written out.
#pragma once

#include <map>
#include <tuple>
#include <utility>

#include <tenslet/onnx.hpp>
#include <tenslet/onnx/description.hpp>
#include <tenslet/onnx/tensor_file.hpp>

namespace tenslet::onnx_import {
namespace {

std::string plain_domain(const std::string& domain) { return domain == "ai.onnx" ? "" : domain; }

template <class Opsets>
std::int64_t own_opset(const Opsets& imports, std::int64_t otherwise) {
  for (const onnx_file::Opset& each : imports) {
    if (plain_domain(each.domain()).empty()) return each.version();
  }
  return otherwise;
}

port_description described(const onnx_file::Port& port) {
  const auto& tensor = port.type().tensor_type();
  port_description result{port.name(), !port.has_type() || port.type().has_tensor_type(),
                          static_cast<element>(tensor.elem_type())};
  if (!tensor.has_shape()) return result;
  dimensions& extents = result.extents.emplace();
  for (const auto& each : tensor.shape().dim())
    extents.push_back(each.has_dim_value() && each.dim_value() >= 0 ? each.dim_value() : -1);
  return result;
}

class model_reader {
public:
  /// `parse` fills in the message, and says whether it could.
  template <class Parse>
  model_reader(Parse parse, std::optional<std::filesystem::path> folder) : files_{std::move(folder)} {
    if (!parse(file_) || file_.graph().output().empty()) fail("not an ONNX model, or a damaged one");
    if (file_.opset_import().empty()) fail("it names no opset, so it is damaged or cut off");
    if (!file_.graph().sparse_initializer().empty()) fail("tenslet lacks sparse tensors");
    for (const onnx_file::Function& each : file_.functions())
      functions_[{plain_domain(each.domain()), each.name(), each.overload()}] = &each;
  }

  model_description read() && {
    onnx_file::Graph& whole = *file_.mutable_graph();
    for (const onnx_file::Port& port : whole.input()) model_.inputs.push_back(described(port));
    for (const onnx_file::Port& port : whole.output()) model_.outputs.push_back(described(port));
    for (onnx_file::Tensor& tensor : *whole.mutable_initializer()) {
      const std::string name = tensor.name();
      if (!model_.constants.emplace(name, decoded(std::move(tensor), files_)).second)
        fail("the tensor '", name, "' is defined twice");
    }
    const scope outermost{.opset = own_opset(file_.opset_import(), 0)};
    for (const onnx_file::Node& each : whole.node()) add_node(each, outermost);
    model_.weight_files = std::move(files_.used);
    return std::move(model_);
  }

private:
  /// The graph, or one call of a function.
  struct scope {
    std::int64_t opset = 0;
    int depth = 0;
    /// Sets its own tensors apart from those of other calls.
    std::string prefix{};
    std::map<std::string, std::string> arguments{};
    decltype(node_description::attributes) attributes{};

    std::string outer_name(const std::string& name) const {
      const auto found = arguments.find(name);
      return found != arguments.end() ? found->second : name.empty() ? name : prefix + name;
    }
  };

  /// A writer may leave out a single value that is 0 or empty, and give only its type.
  attribute read_attribute(const onnx_file::Attribute& given) {
    attribute result{{given.ints().begin(), given.ints().end()},
                     {given.floats().begin(), given.floats().end()},
                     {given.strings().begin(), given.strings().end()}};
    if (given.has_f() || given.type() == 1) result.reals = {given.f()};
    if (given.has_i() || given.type() == 2) result.integers = {given.i()};
    if (given.has_s() || given.type() == 3) result.words = {given.s()};
    if (given.has_t()) result.tensor = decoded(given.t(), files_);
    return result;
  }

  // NOLINTBEGIN(misc-no-recursion): `add_call` bounds the depth.
  void add_node(const onnx_file::Node& given, const scope& where) {
    if (++nodes_ > most_nodes)
      fail("with its functions written out, it passes the limit of ", most_nodes, " nodes");
    const std::string& name =
        given.name().empty() && !given.output().empty() ? given.output(0) : given.name();
    node_description node{where.prefix + name, plain_domain(given.domain()), given.op_type(), where.opset};
    for (const std::string& input : given.input()) node.inputs.push_back(where.outer_name(input));
    for (const std::string& output : given.output()) node.outputs.push_back(where.outer_name(output));
    for (const onnx_file::Attribute& each : given.attribute()) {
      if (each.ref_attr_name().empty()) {
        node.attributes[each.name()] = read_attribute(each);
      } else if (const auto found = where.attributes.find(each.ref_attr_name());
                 found != where.attributes.end()) {
        node.attributes[each.name()] = found->second;
      }
    }
    const auto called = functions_.find({node.domain, node.type, given.overload()});
    if (called != functions_.end()) return add_call(std::move(node), *called->second, where);
    model_.nodes.push_back(std::move(node));
  }

  void add_call(node_description call, const onnx_file::Function& function, const scope& caller) {
    if (caller.depth == 64)
      fail("the function ", call.type, " calls itself, or lies more than 64 calls deep");
    scope body{own_opset(function.opset_import(), caller.opset),
               caller.depth + 1,
               text(call.type, '#', nodes_, '/'),
               {},
               std::move(call.attributes)};
    for (const onnx_file::Attribute& each : function.attribute_proto())
      body.attributes.try_emplace(each.name(), read_attribute(each));
    call.inputs.resize(static_cast<std::size_t>(function.input_size()));
    for (int number = 0; number < function.input_size(); ++number)
      body.arguments[function.input(number)] = call.inputs[static_cast<std::size_t>(number)];
    for (const onnx_file::Node& each : function.node()) add_node(each, body);
    call.outputs.resize(static_cast<std::size_t>(function.output_size()));
    for (int number = 0; number < function.output_size(); ++number) {
      model_.nodes.push_back({call.name,
                              "",
                              "Identity",
                              body.opset,
                              {body.outer_name(function.output(number))},
                              {call.outputs[static_cast<std::size_t>(number)]}});
    }
  }
  // NOLINTEND(misc-no-recursion)

  static constexpr std::size_t most_nodes = 500'000;

  data_files files_;
  onnx_file::Model file_;
  std::map<std::tuple<std::string, std::string, std::string>, const onnx_file::Function*> functions_;
  model_description model_;
  std::size_t nodes_ = 0;
};

}  // namespace
}  // namespace tenslet::onnx_import

namespace tenslet {

onnx_model onnx_model::load(std::span<const std::byte> bytes,
                            const std::optional<std::filesystem::path>& folder) {
  onnx_import::require_message_size(bytes.size());
  const auto parse = [&](onnx_file::Model& message) {
    return message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()));
  };
  return onnx_model(onnx_import::model_reader(parse, folder).read());
}

onnx_model onnx_model::load(const std::filesystem::path& file) {
  const auto parse = [&](onnx_file::Model& message) { return onnx_import::parse_file(file, message); };
  try {
    return onnx_model(onnx_import::model_reader(parse, file.parent_path()).read());
  } catch (const invalid_request& problem) {
    detail::fail(file.string(), ": ", problem.what());
  }
}

}  // namespace tenslet
