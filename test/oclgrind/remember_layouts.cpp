// Preloaded into Oclgrind, which works out a struct's layout anew for every access to one of its members.
// With tenslet's structs of arguments that is up to two thirds of its time. This remembers each answer.
#include <dlfcn.h>

#include <unordered_map>

namespace llvm {

class Type;  // NOLINT(readability-identifier-naming)

/// It owns the types. Since it now never frees them, an address stands for one type for good.
class LLVMContext {  // NOLINT(readability-identifier-naming)
  // NOLINTNEXTLINE(performance-trivially-destructible): it must be a symbol of this library.
  ~LLVMContext();
};
LLVMContext::~LLVMContext() = default;

}  // namespace llvm

namespace {

class remembered {
public:
  explicit remembered(const char* symbol)
      : original_(reinterpret_cast<function*>(dlsym(RTLD_NEXT, symbol))) {}

  unsigned operator()(const llvm::Type* type) {
    const auto known = answers_.find(type);
    return known != answers_.end() ? known->second : answers_[type] = original_(type);
  }

private:
  using function = unsigned(const llvm::Type*);
  function* original_;
  std::unordered_map<const llvm::Type*, unsigned> answers_;
};

}  // namespace

namespace oclgrind {

unsigned getTypeSize(const llvm::Type* type) {  // NOLINT(readability-identifier-naming)
  thread_local remembered sizes("_ZN8oclgrind11getTypeSizeEPKN4llvm4TypeE");
  return sizes(type);
}

unsigned getTypeAlignment(const llvm::Type* type) {  // NOLINT(readability-identifier-naming)
  thread_local remembered alignments("_ZN8oclgrind16getTypeAlignmentEPKN4llvm4TypeE");
  return alignments(type);
}

}  // namespace oclgrind
