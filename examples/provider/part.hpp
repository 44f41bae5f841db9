// A part of a model that runs on the device. Its inputs and outputs are on the host.
#pragma once

#include <cstddef>
#include <list>
#include <mutex>
#include <string>
#include <vector>

#include <tenslet/onnx.hpp>

#include "description.hpp"
#include "lookups.hpp"

namespace provider {

class part {
public:
  /// Compiles now if the sizes are known.
  part(const model_description& described, tenslet::context device, tenslet::precision precision,
       Ort::Logger logger);

  /// Compiles for sizes that are not among the last `most_variants`. Runs from many threads take turns.
  void run(Ort::KernelContext call);

  static constexpr std::size_t most_variants = 8;

private:
  /// The part, compiled for one set of sizes and fixed values.
  struct variant {
    tenslet::model_options options;
    tenslet::compiled_model network;
    std::vector<tenslet::any_tensor> inputs{};
    std::vector<tenslet::any_tensor> outputs{};
    bool has_run = false;
  };

  Ort::ConstValue input_of(Ort::KernelContext call, const std::string& name) const;
  /// Of an input or an output.
  tenslet::onnx_import::array values_of(const std::string& name, Ort::KernelContext call,
                                        const variant& ran) const;
  void drop_replaced_defaults(Ort::KernelContext call);
  variant& variant_for(Ort::KernelContext call);
  variant& compile(tenslet::model_options options);

  std::vector<table_lookup> lookups_;
  model_description described_;
  tenslet::onnx_model model_;
  tenslet::context device_;
  tenslet::precision precision_;
  Ort::Logger logger_;
  std::mutex mutex_;
  /// The one used last comes first.
  std::list<variant> variants_;
};

}  // namespace provider
