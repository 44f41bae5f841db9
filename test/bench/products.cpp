// Matrix products and attention. Those named "one" are ViT's on one image, which is what a CPU has time
// for.
#include <tenslet/api/products.hpp>

#include "workload.hpp"

namespace bench::products {

struct product {
  const char* id;
  std::int64_t rows, depth, columns;
};

constexpr std::array sizes{product{"square", 4096, 4096, 4096}, product{"widen", 12608, 768, 3072},
                           product{"narrow", 12608, 3072, 768}, product{"thin", 200704, 96, 384},
                           product{"one", 197, 768, 3072}};

/// The bound is that of a convolution with as many terms.
template <class Operation>
problem multiplied(const Operation& what, const descriptor& left, const shape& result) {
  const auto depth = static_cast<float>(left.extents[3]);
  const bool is_exact = left.type == data_type::i8;
  problem work(what, left, {is_exact ? data_type::i32 : left.type, bfyx(), result},
               is_exact ? 0 : 8 * std::pow(depth, 1.5F) * 0x1p-23F);
  work.operations = 2 * static_cast<double>(element_count(result) * left.extents[3]);
  return work;
}

problem by_weights(harness& device, const product& each, data_type type) {
  return multiplied(matmul(device.random({type, bfyx(), {1, 1, each.depth, each.columns}})),
                    {type, bfyx(), {1, 1, each.rows, each.depth}}, {1, 1, each.rows, each.columns});
}

problem by_tensor(const product& each, data_type type) {
  problem work =
      multiplied(matmul(), {type, bfyx(), {1, 1, each.rows, each.depth}}, {1, 1, each.rows, each.columns});
  work.inputs.push_back({type, bfyx(), {1, 1, each.depth, each.columns}});
  return work;
}

problem scores() {
  const descriptor heads{f16(), bfyx(), {64, 12, 197, 64}};
  problem work = multiplied(matmul({.transpose_right = true}), heads, {64, 12, 197, 197});
  work.inputs.push_back(heads);
  return work;
}

/// The values lie within 1. So rounded weights move a mean by twice their error, and each key's addition by
/// 2^-23.
problem attended(data_type type, const shape& extents) {
  const descriptor side{type, bfyx(), extents};
  problem work(attention(), side, side,
               (type == data_type::f16 ? 0x1p-10F : 0) + static_cast<float>(extents[2]) * 0x1p-23F);
  work.inputs = {side, side, side};
  work.operations = 4 * static_cast<double>(element_count(extents) * extents[2]);
  return work;
}

family every_product() {
  family made;
  for (const data_type type : {data_type::f32, data_type::f16, data_type::i8}) {
    for (const product& each : sizes) {
      made.workloads.push_back({detail::text("matmul-", each.id, '-', name_of(type)),
                                [each, type](harness& device) { return by_weights(device, each, type); }});
    }
    made.workloads.push_back(row(detail::text("matmul-tensors-", name_of(type)), by_tensor(sizes[0], type)));
  }
  made.workloads.insert(made.workloads.end(), {row("matmul-scores-f16", scores()),
                                               row("attention-vit", attended(f16(), {64, 12, 197, 64})),
                                               row("attention-long", attended(f16(), {8, 6, 1370, 64})),
                                               row("attention-windows", attended(f16(), {4096, 3, 49, 32})),
                                               row("attention-one", attended(f32(), {1, 12, 197, 64}))});
  return made;
}

const registration all(every_product());

}  // namespace bench::products
