#pragma once

#include <algorithm>
#include <vector>

#include <tenslet/core/error.hpp>
#include <tenslet/kernels/files.hpp>
#include <tenslet/plan/program_text.hpp>

namespace tenslet::detail {

class include_resolver {
public:
  /// `is_certain` says that no #if stands around the text.
  void add(std::string_view path, std::string_view code, bool is_certain) {
    append(whole_, "#line 1 \"", path, "\"\n");
    int depth = 0;
    for (int number = 1; !code.empty(); ++number) {
      const std::string_view line = code.substr(0, code.find('\n'));
      code.remove_prefix(std::min(line.size() + 1, code.size()));
      depth += line.starts_with("#if") ? 1 : line.starts_with("#endif") ? -1 : 0;
      if (line.starts_with(directive)) {
        include(line.substr(directive.size(), line.rfind('"') - directive.size()), is_certain && depth == 0);
      } else {
        append(whole_, line == once ? "" : line, '\n');
      }
      // A branch that is not taken hides the #line directives inside it.
      if (line.starts_with(directive) || line.starts_with("#el") || line.starts_with("#endif"))
        append(whole_, "#line ", number + 1, " \"", path, "\"\n");
    }
  }

  std::string whole() && { return std::move(whole_); }

private:
  static constexpr std::string_view directive = "#include \"", once = "#pragma once";

  /// Under an #if, only the compiler can tell whether a file has been seen. So each gets a guard.
  void include(std::string_view path, bool is_certain) {
    if (std::find(seen_.begin(), seen_.end(), path) != seen_.end()) return;
    const auto found = std::find_if(embedded::files.begin(), embedded::files.end(),
                                    [&](const embedded::file& each) { return each.path == path; });
    if (found == embedded::files.end()) throw error(text("the library has no file kernels/", path));
    const std::string shown = text("kernels/", path);
    if (found->text.find(once) == std::string_view::npos) return add(shown, found->text, is_certain);

    if (is_certain) seen_.push_back(path);
    const std::string guard = text("INCLUDED_", fingerprint(path));
    append(whole_, "#ifndef ", guard, "\n#define ", guard, '\n');
    add(shown, found->text, is_certain);
    whole_ += "#endif\n";
  }

  std::string whole_;
  std::vector<std::string_view> seen_;
};

TENSLET_INLINE std::string program_text(std::string_view source) {
  include_resolver resolver;
  resolver.add("generated", source, true);
  return std::move(resolver).whole();
}

}  // namespace tenslet::detail
