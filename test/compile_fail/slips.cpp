// Each line misuses the library once, and its comment says what the compiler must answer.
#include <tenslet/tenslet.hpp>
#include <vector>

using namespace tenslet;

using floats = tensor<f32, bfyx>;
using bytes = tensor<u8, bfyx>;
using six_axes = tensor<f32, bfwzyx>;

// clang-format off
void forgotten_modes(const floats& a, const bytes& b, const frame& camera) {
  resample(a, b);                                     // error: resample needs a mode or a preset
  resample(a, a, {.antialias = true}, relu());        // error: resample needs a mode or a preset
  resample(b, a, relu());                             // error: resample needs a mode or a preset
  run(resample({.sizes = {2, 2}}), a, b);             // error: resample needs a mode or a preset
  pool(a, b, {.window = {2, 2}});                     // error: pool needs a mode
  prepare(pool({.window = {2, 2}}), a, b);            // error: pool needs a mode
  reduce(a, b, {.axes = {1}});                        // error: reduce needs a mode
  normalize(a, b);                                    // error: normalize needs a mode
  run(reduce({.axes = {1}}), a, b);                   // error: reduce needs a mode
  run(normalize(), a, b);                             // error: normalize needs a mode
  grid_sample(a, a, b);                               // error: grid_sample needs a mode
  run(grid_sample(), {a, a}, b);                      // error: grid_sample needs a mode
  elementwise(a, a, b);                               // error: the function comes first
  convert(a, b);                                      // error: convert needs convert<wrap> or convert<saturate>
  preprocess(camera, a, {.fit = fit::letterbox});     // error: preprocess needs a mode or a preset
}

void wrong_modes(const floats& a, const bytes& b, const frame& camera) {
  resample<maximum>(a, b);                            // error: resample needs a mode or a preset
  pool<area>(a, b, {.window = {2, 2}});               // error: pool needs a mode
  pool<reduction::maximum>(a, b, {.window = {2, 2}});  // error: pool needs a mode
  pad<pad_mode::reflect>(a, b, {});                   // error: the mode of pad is a parameter
  convert<u8>(a, b);                                  // error: the output tensor names the type
  preprocess<average>(camera, a);                     // error: preprocess needs a mode or a preset
}

void swapped_arguments(const floats& a, const bytes& b, const frame& camera, graph& net, const graph::value& x) {
  resample<linear>(a, {.antialias = true}, b);        // error: resample takes (input, output, parameters, epilogue)
  resample<linear>(a, b, relu(), {.antialias = true});  // error: resample takes (input, output, parameters, epilogue)
  resample(a, b, resample_mode::linear);              // error: a run-time mode comes first
  pool<maximum>({.window = {2, 2}}, a, b);            // error: pool takes (input, output, parameters, epilogue)
  permute(a, {1, 0}, b);                              // error: permute takes (input, output, parameters, epilogue)
  pad(a, {.value = 1}, b);                            // error: pad takes (input, output, parameters, epilogue)
  normalize<normalization::layer>(a, {.axes = {1}}, b);  // error: normalize takes (input, output, parameters, epilogue)
  reduce<reduction::sum>(a, b, relu(), {.axes = {1}});  // error: reduce takes (input, output, parameters, epilogue)
  reduce(a, b, reduction::sum);                       // error: a run-time mode comes first: reduce
  normalize(a, b, normalization::layer);              // error: a run-time mode comes first: normalize
  grid_sample(a, a, b, resample_mode::linear);        // error: a run-time mode comes first: grid_sample
  elementwise(a, a, b, binary::sum);                  // error: the function comes first
  matmul(a, a, {.transpose_right = true}, b);         // error: matmul takes (left, right, output, parameters, epilogue)
  attention(a, a, a, {.causal = true}, b);            // error: attention takes (queries, keys, values, output, parameters
  gather(a, a, {.axis = 1}, b);                       // error: gather takes (input, indices, output, parameters, epilogue)
  top_k(a, {.count = 2}, a, b);                       // error: top_k takes (input, values, indices, parameters, epilogue)
  convolve(a, a, {.groups = 2}, b);                   // error: convolve takes (input, weights, output, parameters, epilogue)
  softmax(a, b, relu());                              // error: {} gives the default parameters
  matmul(a, a, b, relu());                            // error: {} gives the default parameters
  preprocess<linear>(a, camera);                      // error: the frame comes first
  run(a, b, reorder());                               // error: the operation comes first: run
  prepare(a, b, reorder())(a, b);                     // error: the operation comes first: prepare
  evaluate<f16>(a, reorder());                        // error: the operation comes first: evaluate
  net.add(x, softmax());                              // error: the operation comes first: graph.add
  tensor<bfyx, f32> swapped(a.context(), {1, 1, 2, 2});  // error: a tensor takes a type and then a layout
}

void broken_rules(const floats& a, const bytes& b, const six_axes& deep, const frame& camera) {
  pool_with_argmax(a, a, a, {.window = {2, 2}});      // error: argmax is i32 or i64
  top_k(a, a, a, {.count = 2});                       // error: the indices are i32 or i64
  where(a, a, a, a);                                  // error: the condition, which comes first, must be boolean
  pool<maximum>(deep, deep, {.window = {2, 2}});      // error: pool takes at most 5 dimensions
  resample<linear>(deep, deep);                       // error: at most 3 spatial axes
  preprocess<linear>(camera, deep);                   // error: preprocess needs an output with the axes b, f, y and x
  convert<wrap>(a, b);                                // error: convert<wrap> needs an integer input
  attention(b, a, a, a);                              // error: the queries of attention must be floats
  grid_sample<area>(a, a, a);                         // error: grid_sample is nearest or linear
  matmul(a, a, deep);                                 // error: the two layouts must have the same rank
  a.write(std::vector<double>());                     // error: range of the tensor
}
// clang-format on
