// A tensor whose type and layout are run-time values.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <utility>

#include <tenslet/api/context.hpp>
#include <tenslet/core/view.hpp>

namespace tenslet {

/// A buffer and a descriptor. It is a handle: copies and views share storage, and `const` says nothing of the
/// elements. Fewer than four extents are completed with leading ones.
class any_tensor {
public:
  /// Allocates, and fills with zeros.
  any_tensor(const tenslet::context& owner, const tenslet::descriptor& described)
      : context_(owner), bound_{completed(described)} {
    bound_.storage = detail::engine_of(owner).queue().allocate_zeros(bytes_needed());
  }

  /// A view of the application's buffer, which must belong to the context and be large enough.
  any_tensor(const tenslet::context& owner, cl_mem memory, const tenslet::descriptor& described)
      : any_tensor(owner, {completed(described), detail::engine_of(owner).queue().share(memory)}) {}

  /// For the library's own use. As a template it gives way to a descriptor in braces.
  template <std::same_as<detail::bound_tensor> Parts = detail::bound_tensor>
  any_tensor(tenslet::context owner, Parts parts) : context_(std::move(owner)), bound_(std::move(parts)) {
    if (bytes_needed() > bound_.storage->bytes) {
      detail::fail(to_string(descriptor()), " needs ", bytes_needed(), " bytes, but the buffer has ",
                   bound_.storage->bytes);
    }
  }

  const tenslet::context& context() const {
    detail::unless_moved(bound_.storage, "tensor");
    return context_;
  }
  const tenslet::descriptor& descriptor() const { return bound().descriptor; }
  const shape& extents() const { return descriptor().extents; }
  /// Null if the tensor is empty.
  cl_mem buffer() const { return bound().storage->memory.get(); }
  const detail::bound_tensor& bound() const {
    detail::unless_moved(bound_.storage, "tensor");
    return bound_;
  }

  /// The box of `extents` that starts at `begin`.
  any_tensor view(const shape& begin, const shape& extents) const {
    return {context_, {view_of(descriptor(), begin, extents), bound_.storage}};
  }

  /// `count` items of the batch, from `first` on.
  any_tensor batch(std::int64_t first, std::int64_t count = 1) const {
    shape begin = shape::filled(extents().size(), 0), part = extents();
    begin[0] = first;
    part[0] = count;
    return view(begin, part);
  }

private:
  static tenslet::descriptor completed(tenslet::descriptor described) {
    if (described.layout.rank() == 4) described.extents = detail::on_four_axes(described.extents, 1);
    return described;
  }

  std::int64_t bytes_needed() const {
    return buffer_size(bound_.descriptor) * size_of(bound_.descriptor.type);
  }

  tenslet::context context_;
  detail::bound_tensor bound_;
};

template <class Tensor>
concept tensor_handle = std::derived_from<Tensor, any_tensor>;

}  // namespace tenslet
