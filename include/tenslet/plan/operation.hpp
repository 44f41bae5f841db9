// An operation is an operator with its parameters and epilogue, not yet given any tensors.
#pragma once

#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <tenslet/plan/candidate.hpp>

namespace tenslet {
namespace detail {

/// Stands for a mode that is known only at run time.
inline constexpr int run_time_mode = -1;

/// An operation of any operator, ready to be checked and planned.
struct request {
  std::shared_ptr<const definition> what{};
  epilogue fused{};
  tag_check refusal = nullptr;
  std::vector<candidate> (*candidates)(const signature&) = nullptr;

  problem on(std::vector<descriptor> inputs, std::vector<descriptor> outputs) const {
    return {what, std::move(inputs), std::move(outputs), fused};
  }
};

/// A tensor whose type and layout are part of its C++ type.
template <class Tensor>
concept tagged = std::same_as<decltype(Tensor::tags), const format>;

}  // namespace detail

/// What an operator's function returns when it is called without tensors, as in `resample<linear>({...})`.
/// Pass it to `run`, `prepare`, `evaluate`, `validate`, `output_shape`, `explain` or `tune`.
template <class Operator, int Mode = 0>
class operation {
public:
  /// For the library's own use.
  operation(Operator what, epilogue fused)
      : what_(static_cast<const detail::definition*>(new Operator(std::move(what)))),
        fused_(std::move(fused)) {}

  /// For the library's own use, with tensors whose types and layouts are known at run time.
  detail::request request() const {
    return {shared(), fused_, Operator::refusal, detail::candidates_for<Operator>};
  }

  /// For the library's own use. Checks and dispatches at compile time, if the mode and both tensors are
  /// tagged.
  template <class In, class Out>
  detail::request request_for() const {
    if constexpr (detail::tagged<In> && detail::tagged<Out> && Mode != detail::run_time_mode) {
      Operator::template assert_tags<Mode, In, Out>();
      return {shared(), fused_, Operator::refusal, detail::dispatch<Operator, Mode, In, Out>::list};
    } else {
      return request();
    }
  }

  /// For the library's own use.
  const Operator& definition() const { return static_cast<const Operator&>(*shared()); }
  /// The steps that it applies before it stores.
  const epilogue& fused() const { return fused_; }

private:
  const std::shared_ptr<const detail::definition>& shared() const {
    return detail::unless_moved(what_, "operation");
  }

  /// A pointer to the base, made without make_shared: callers' compilers then instantiate one shared_ptr, not
  /// one for each operator.
  std::shared_ptr<const detail::definition> what_;
  epilogue fused_;
};

/// Whether the operation can run from `inputs` to `outputs`, and if not, why. Needs no device.
template <class Operator, int Mode>
status validate(const operation<Operator, Mode>& what, std::vector<descriptor> inputs,
                std::vector<descriptor> outputs) {
  const detail::request request = what.request();
  return detail::check(request.on(std::move(inputs), std::move(outputs)), request.refusal);
}

/// The same for one input and one output.
template <class Operator, int Mode>
status validate(const operation<Operator, Mode>& what, const descriptor& input, const descriptor& output) {
  return validate(what, std::vector{input}, std::vector{output});
}

/// The extents that the operation gives an input of these extents.
template <class Operator, int Mode>
shape output_shape(const operation<Operator, Mode>& what, const shape& input) {
  return detail::output_shape(what.definition(), input);
}

}  // namespace tenslet
