#include "part.hpp"

#include <algorithm>
#include <span>
#include <thread>
#include <utility>

#include <tenslet/api/host_access.hpp>

namespace provider {
namespace {

using namespace tenslet;
using namespace tenslet::onnx_import;

dimensions extents_of(Ort::ConstValue tensor) { return tensor.GetTensorTypeAndShapeInfo().GetShape(); }

std::span<const std::byte> span_of(Ort::ConstValue tensor) {
  return std::as_bytes(std::span(bytes_of(tensor)));
}

bool holds(Ort::ConstValue tensor, const dimensions& extents, const void* bytes) {
  const std::string_view own = bytes_of(tensor);
  return extents_of(tensor) == extents &&
         own == std::string_view(static_cast<const char*>(bytes), own.size());
}

/// The sizes of inner tensors are only what the file claims, and a run may bring others. What the host needs
/// to check a lookup, and does not have, becomes a further output.
model_description as_run(model_description described, const std::vector<table_lookup>& lookups) {
  for (port_description& port : described.inputs) port.extents.reset();
  const auto reveal = [&](const std::string& name) {
    if (!has(described.inputs, name) && !has(described.outputs, name)) described.outputs.push_back({name});
  };
  for (const table_lookup& each : lookups) {
    reveal(each.indices());
    if (each.fixed_extents()) continue;
    described.nodes.push_back(each.shape_node());
    reveal(each.shape_node().outputs[0]);
  }
  return described;
}

}  // namespace

part::part(const model_description& described, context device, tenslet::precision precision,
           Ort::Logger logger)
    : lookups_(table_lookup::all_of(described)),
      described_(as_run(described, lookups_)),
      model_(described_),
      device_(std::move(device)),
      precision_(precision),
      logger_(logger) {
  model_options options;
  for (const model_port& port : model_.inputs()) {
    const auto& extents = std::ranges::find(described.inputs, port.name, &port_description::name)->extents;
    if (port.must_be_fixed || !extents || std::ranges::count(*extents, -1) != 0) return;
    options.shapes[port.name] = *extents;
  }
  compile(std::move(options));
}

void part::run(Ort::KernelContext call) {
  const std::lock_guard lock(mutex_);
  drop_replaced_defaults(call);
  variant& chosen = variant_for(call);
  for (std::size_t number = 0; number < chosen.inputs.size(); ++number)
    write_bytes(chosen.inputs[number], span_of(input_of(call, chosen.network.inputs()[number].name)));
  chosen.network(chosen.inputs, chosen.outputs);
  for (const table_lookup& each : lookups_) {
    each.check(values_of(each.indices(), call, chosen),
               each.fixed_extents() ? *each.fixed_extents()
                                    : values_of(each.shape_node().outputs[0], call, chosen).integers());
  }
  for (std::size_t number = 0; number < call.GetOutputCount(); ++number) {
    Ort::UnownedValue output = call.GetOutput(number, chosen.network.outputs()[number].extents);
    read_bytes(chosen.outputs[number], std::span(static_cast<std::byte*>(output.GetTensorMutableRawData()),
                                                 output.GetTensorSizeInBytes()));
  }
  // PoCL's programs are complete after their first launch, and this writes them to the disk cache.
  if (!std::exchange(chosen.has_run, true)) device_.finish();
}

Ort::ConstValue part::input_of(Ort::KernelContext call, const std::string& name) const {
  const auto port = std::ranges::find(described_.inputs, name, &port_description::name);
  return call.GetInput(static_cast<std::size_t>(port - described_.inputs.begin()));
}

array part::values_of(const std::string& name, Ort::KernelContext call, const variant& ran) const {
  if (has(described_.inputs, name)) return array_of(input_of(call, name));
  const std::vector<compiled_port>& ports = ran.network.outputs();
  const auto port = std::ranges::find(ports, name, &compiled_port::name);
  const element type = element_of(port->descriptor.type);
  std::string bytes(static_cast<std::size_t>(element_count(port->descriptor.extents)) * width_of(type), '\0');
  read_bytes(ran.outputs[static_cast<std::size_t>(port - ports.begin())],
             std::as_writable_bytes(std::span(bytes)));
  return {type, port->extents, std::move(bytes)};
}

/// Some exporters list all weights among the inputs. Such a one is a constant until a run gives other values.
void part::drop_replaced_defaults(Ort::KernelContext call) {
  for (std::size_t number = 0; number < described_.inputs.size(); ++number) {
    const auto known = described_.constants.find(described_.inputs[number].name);
    if (known == described_.constants.end() ||
        holds(call.GetInput(number), known->second.extents(), known->second.bytes().data()))
      continue;
    model_description without = described_;
    without.constants.erase(known->first);
    model_ = onnx_model(without);
    described_ = std::move(without);
    variants_.clear();
  }
}

part::variant& part::variant_for(Ort::KernelContext call) {
  model_options options;
  for (const model_port& port : model_.inputs()) {
    if (!port.must_be_fixed) options.shapes[port.name] = extents_of(input_of(call, port.name));
  }
  const auto is_given = [&](const onnx_tensor& fixed) {
    return holds(input_of(call, fixed.name), fixed.extents, fixed.bytes.data());
  };
  const auto found = std::ranges::find_if(variants_, [&](const variant& each) {
    return each.options.shapes == options.shapes && std::ranges::all_of(each.options.fixed, is_given);
  });
  if (found != variants_.end()) {
    variants_.splice(variants_.begin(), variants_, found);
    return *found;
  }
  for (const model_port& port : model_.inputs()) {
    if (!port.must_be_fixed || !port.type) continue;
    const Ort::ConstValue given = input_of(call, port.name);
    const std::span bytes = span_of(given);
    options.fixed.push_back({port.name, *port.type, extents_of(given), {bytes.begin(), bytes.end()}});
  }
  return compile(std::move(options));
}

part::variant& part::compile(model_options options) {
  constexpr unsigned most_threads = 8;
  options.precision = precision_;
  options.build_threads = std::clamp(std::thread::hardware_concurrency(), 1U, most_threads);
  // The variants that stay keep the weights on the device for the new one.
  if (variants_.size() == most_variants) variants_.pop_back();
  variant made{.options = {}, .network = model_.compile(device_, options)};
  std::string sizes;
  for (const compiled_port& port : made.network.inputs()) {
    made.inputs.emplace_back(device_, port.descriptor);
    detail::append(sizes, " '", port.name, "' ", port.extents);
  }
  for (const compiled_port& port : made.network.outputs())
    made.outputs.emplace_back(device_, port.descriptor);
  made.options = std::move(options);
  ORT_CXX_LOG(logger_, ORT_LOGGING_LEVEL_INFO,
              text("tenslet compiled ", described_.nodes.size(), " nodes for", sizes).c_str());
  return variants_.emplace_front(std::move(made));
}

}  // namespace provider
