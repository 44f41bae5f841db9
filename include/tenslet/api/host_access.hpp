// Moving a tensor's elements to and from the host.
#pragma once

#include <cstddef>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include <tenslet/api/prepared.hpp>
#include <tenslet/ops/copy/operator.hpp>

namespace tenslet {
namespace detail {

inline std::size_t packed_bytes(const descriptor& tensor, const layout& order) {
  const bool same_rank = order.rank() == tensor.layout.rank();
  if (!same_rank) fail(order.name(), " has ", order.rank(), " axes, but the tensor is ", to_string(tensor));
  return static_cast<std::size_t>(buffer_size({tensor.type, order, tensor.extents}) * size_of(tensor.type));
}

inline void require_host_bytes(std::string_view verb, const any_tensor& tensor, const layout& order,
                               std::size_t bytes) {
  const descriptor& described = tensor.descriptor();
  const auto element = static_cast<std::size_t>(size_of(described.type));
  if (bytes == packed_bytes(described, order)) return;
  fail(verb, ": ", to_string(described), " has ", packed_bytes(described, order) / element, " elements in ",
       order.name(), ", block tails included, but the range has ", bytes, " bytes, for ", bytes / element);
}

inline bool is_one_run(const any_tensor& tensor, const layout& order) {
  return tensor.descriptor().layout == order && is_packed(tensor.descriptor());
}

inline std::size_t first_byte(const descriptor& tensor) {
  return static_cast<std::size_t>(addressing(tensor).origin() * size_of(tensor.type));
}

/// The flag of a buffer that the host may not both read and write.
inline std::string_view host_flag(const buffer& storage) {
  return storage.host_readable   ? "CL_MEM_HOST_READ_ONLY"
         : storage.host_writable ? "CL_MEM_HOST_WRITE_ONLY"
                                 : "CL_MEM_HOST_NO_ACCESS";
}

[[noreturn]] inline void refuse_staging(std::string_view verb, const any_tensor& tensor,
                                        std::string_view flag, bool host_may) {
  if (!host_may) {
    fail(verb, ": neither the host nor a kernel may ", verb, ' ', to_string(tensor.descriptor()),
         ": its buffer is ", host_flag(*tensor.bound().storage), " and ", flag);
  }
  fail(verb, ": a kernel would have to close the gaps or change the layout of ",
       to_string(tensor.descriptor()), ", but its buffer is ", flag, "; use map");
}

/// Both block, and follow everything on the queue. A tensor with gaps, in another layout, or in a buffer that
/// is closed to the host, is staged through a packed one on the device by `restage`, a reorder.
inline void read_bytes(const any_tensor& tensor, std::span<std::byte> host, const layout& order,
                       const request& restage) {
  require_host_bytes("read", tensor, order, host.size());
  if (host.empty()) return;
  const command_queue& queue = engine_of(tensor.context()).queue();
  any_tensor source = tensor;
  queue.barrier();
  if (const buffer& storage = *tensor.bound().storage; !storage.host_readable || !is_one_run(tensor, order)) {
    if (!storage.readable) refuse_staging("read", tensor, "CL_MEM_WRITE_ONLY", storage.host_readable);
    source = {tensor.context(),
              {{tensor.descriptor().type, order, tensor.extents()}, queue.allocate(std::ssize(host))}};
    run_once(restage, tensor, source, nullptr);
    queue.barrier();
  }
  check(clEnqueueReadBuffer(queue.get(), source.buffer(), CL_TRUE, first_byte(source.descriptor()),
                            host.size(), host.data(), 0, nullptr, nullptr),
        "clEnqueueReadBuffer");
}

inline void write_bytes(const any_tensor& tensor, std::span<const std::byte> host, const layout& order,
                        const request& restage) {
  require_host_bytes("write", tensor, order, host.size());
  if (host.empty()) return;
  const command_queue& queue = engine_of(tensor.context()).queue();
  queue.barrier();
  if (const buffer& storage = *tensor.bound().storage; storage.host_writable && is_one_run(tensor, order)) {
    check(clEnqueueWriteBuffer(queue.get(), tensor.buffer(), CL_TRUE, first_byte(tensor.descriptor()),
                               host.size(), host.data(), 0, nullptr, nullptr),
          "clEnqueueWriteBuffer");
  } else {
    if (!storage.writable) refuse_staging("write", tensor, "CL_MEM_READ_ONLY", storage.host_writable);
    const any_tensor staged(tensor.context(), {{tensor.descriptor().type, order, tensor.extents()},
                                               queue.allocate(std::ssize(host), host.data())});
    run_once(restage, staged, tensor, nullptr);
  }
  check(clFinish(queue.get()), "clFinish");
}

}  // namespace detail

/// The elements of a run-time tensor, packed in `order`: block tails included, padding not. Blocks.
inline std::vector<std::byte> read_bytes(const any_tensor& tensor, const layout& order) {
  std::vector<std::byte> host(detail::packed_bytes(tensor.descriptor(), order));
  detail::read_bytes(tensor, host, order, reorder().request());
  return host;
}
inline std::vector<std::byte> read_bytes(const any_tensor& tensor) {
  return read_bytes(tensor, tensor.descriptor().layout);
}

inline void write_bytes(const any_tensor& tensor, std::span<const std::byte> host, const layout& order) {
  detail::write_bytes(tensor, host, order, reorder().request());
}
inline void write_bytes(const any_tensor& tensor, std::span<const std::byte> host) {
  write_bytes(tensor, host, tensor.descriptor().layout);
}

/// A tensor's buffer in host memory, until this object dies. Where host and device share memory, nothing is
/// copied. Making one blocks; no operator may use the buffer while it lives. With a const `Value`, it is
/// mapped for reading only.
template <class Value>
class mapping {
public:
  explicit mapping(any_tensor tensor) : tensor_(std::move(tensor)), addresses_(tensor_.descriptor()) {
    using namespace detail;
    if (sizeof(Value) != static_cast<std::size_t>(size_of(tensor_.descriptor().type))) {
      fail("map: ", to_string(tensor_.descriptor()), " has no elements of ", sizeof(Value), " bytes");
    }
    const buffer& storage = *tensor_.bound().storage;
    constexpr bool writes = !std::is_const_v<Value>;
    if (writes ? !storage.host_writable : !storage.host_readable) {
      fail("map: the buffer of ", to_string(tensor_.descriptor()), " is ", host_flag(storage),
           storage.host_readable ? "; use read, or a mapping of const elements" : "; use read and write");
    }
    const cl_map_flags access = (storage.host_readable ? CL_MAP_READ : 0U) | (writes ? CL_MAP_WRITE : 0U);
    if (element_count(tensor_.extents()) == 0) return;
    const byte_range range = bytes_touched(tensor_.descriptor(), 0);
    const auto bytes = static_cast<std::size_t>(range.end - range.begin);
    queue().barrier();
    cl_int code = CL_SUCCESS;
    void* host = clEnqueueMapBuffer(queue().get(), tensor_.buffer(), CL_TRUE, access,
                                    static_cast<std::size_t>(range.begin), bytes, 0, nullptr, nullptr, &code);
    check(code, "clEnqueueMapBuffer");
    elements_ = {static_cast<Value*>(host), bytes / sizeof(Value)};
  }

  mapping(const mapping&) = delete;
  mapping& operator=(const mapping&) = delete;

  ~mapping() {
    try {
      if (!detail::process_is_exiting) unmap();
    } catch (const error&) {  // A destructor cannot report it; `unmap` can.
    }
  }

  /// From the first element to the last, with whatever lies between them.
  std::span<Value> elements() const { return elements_; }

  /// The element at a logical index, which is not checked. Fewer than four positions are the last ones.
  Value& operator[](const shape& index) const {
    if (elements_.empty()) detail::fail("the mapping is empty, or was unmapped");
    const detail::coordinate at = detail::on_all_axes(detail::on_four_axes(index, 0), 0);
    return elements_[static_cast<std::size_t>(addresses_.offset_of(at) - addresses_.origin())];
  }

  /// Hands the buffer back to the device early.
  void unmap() {
    if (elements_.empty()) return;
    void* host = const_cast<std::remove_const_t<Value>*>(elements_.data());
    detail::check(clEnqueueUnmapMemObject(queue().get(), tensor_.buffer(), host, 0, nullptr, nullptr),
                  "clEnqueueUnmapMemObject");
    elements_ = {};
    queue().barrier();
  }

private:
  const detail::command_queue& queue() const { return detail::engine_of(tensor_.context()).queue(); }

  any_tensor tensor_;
  detail::addressing addresses_;
  std::span<Value> elements_;
};

}  // namespace tenslet
