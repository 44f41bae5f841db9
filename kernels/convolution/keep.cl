// Copies a constant when its operator is prepared, so that the caller may then reuse the tensor.

KERNEL void keep_bytes(const global uchar* constant_tensor, global uchar* kept, index_t first,
                       index_t count) {
  if (item_index() < count) kept[item_index()] = constant_tensor[first + item_index()];
}
