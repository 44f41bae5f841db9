#pragma once

#include <tenslet/api/mapping.hpp>
#include <tenslet/runtime/engine.hpp>

namespace tenslet::detail {

TENSLET_INLINE mapped_bytes::mapped_bytes(any_tensor tensor, std::size_t element_bytes, bool writes)
    : tensor_(std::move(tensor)) {
  if (element_bytes != static_cast<std::size_t>(size_of(tensor_.descriptor().type))) {
    fail("map: ", to_string(tensor_.descriptor()), " has no elements of ", element_bytes, " bytes");
  }
  const buffer& storage = *tensor_.bound().storage;
  if (writes ? !storage.host_writable : !storage.host_readable) {
    fail("map: the buffer of ", to_string(tensor_.descriptor()), " is ", storage.host_flag(),
         storage.host_readable ? "; use read, or a mapping of const elements" : "; use read and write");
  }
  const cl_map_flags access = (storage.host_readable ? CL_MAP_READ : 0U) | (writes ? CL_MAP_WRITE : 0U);
  if (element_count(tensor_.extents()) == 0) return;
  const byte_range range = bytes_touched(tensor_.descriptor(), 0);
  const auto bytes = static_cast<std::size_t>(range.end - range.begin);
  const command_queue& queue = engine_of(tensor_.context()).queue();
  queue.barrier();
  cl_int code = CL_SUCCESS;
  void* host = clEnqueueMapBuffer(queue.get(), tensor_.buffer(), CL_TRUE, access,
                                  static_cast<std::size_t>(range.begin), bytes, 0, nullptr, nullptr, &code);
  check(code, "clEnqueueMapBuffer");
  bytes_ = {static_cast<std::byte*>(host), bytes};
}

TENSLET_INLINE mapped_bytes::~mapped_bytes() {
  try {
    if (!process_is_exiting) unmap();
  } catch (const error&) {  // A destructor cannot report it; `unmap` can.
  }
}

TENSLET_INLINE void mapped_bytes::unmap() {
  if (bytes_.empty()) return;
  const command_queue& queue = engine_of(tensor_.context()).queue();
  check(clEnqueueUnmapMemObject(queue.get(), tensor_.buffer(), bytes_.data(), 0, nullptr, nullptr),
        "clEnqueueUnmapMemObject");
  bytes_ = {};
  queue.barrier();
}

}  // namespace tenslet::detail
