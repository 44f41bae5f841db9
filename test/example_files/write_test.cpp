#include <sys/resource.h>

#include <csignal>

#include "common/image_file.hpp"
#include "common/npy_file.hpp"
#include "common/output_file.hpp"
#include "example_files/scratch_folder.hpp"
#include "support/catch.hpp"

namespace {

/// While it lives, this process's files stop growing at `size` bytes, as on a full disk.
class file_size_limit {
public:
  explicit file_size_limit(rlim_t size) {
    getrlimit(RLIMIT_FSIZE, &before_);
    const rlimit limit{size, before_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &limit);
  }
  file_size_limit(const file_size_limit&) = delete;
  file_size_limit& operator=(const file_size_limit&) = delete;
  ~file_size_limit() {
    setrlimit(RLIMIT_FSIZE, &before_);
    static_cast<void>(std::signal(SIGXFSZ, handler_));
  }

private:
  rlimit before_{};
  void (*handler_)(int) = std::signal(SIGXFSZ, SIG_IGN);
};

}  // namespace

TEST_CASE("A written PNG reads back") {
  const scratch_folder folder;
  const std::vector<std::uint8_t> samples{1, 2, 3, 250, 128, 0};
  examples::write_files({{folder / "a.png", examples::png_bytes(1, 2, samples)}});
  const examples::image image = examples::read_image(folder / "a.png");
  CHECK(image.width == 1);
  CHECK(image.height == 2);
  CHECK(std::get<0>(image.samples) == samples);
  CHECK_THROWS_AS(examples::png_bytes(2, 2, samples), std::invalid_argument);
  CHECK(folder.entries() == 1);
}

TEST_CASE("An .npy file has NumPy's header, and its data at a multiple of 64 bytes") {
  const auto data = std::as_bytes(std::span(std::string_view("abcdef")));
  std::string expected("\x93NUMPY\1\0\x76\0", 10);
  expected += "{'descr': '<f2', 'fortran_order': False, 'shape': (1, 3, )}";
  expected.resize(127, ' ');
  CHECK(examples::npy_bytes("f2", {1, 3}, data) == expected + "\nabcdef");
  CHECK_THROWS_AS(examples::npy_bytes("f4", {1, 3}, data), std::invalid_argument);
  CHECK_THROWS_AS(examples::npy_bytes("half", {1, 3}, data), std::invalid_argument);
}

TEST_CASE("A write that fails half way leaves the old file and nothing else") {
  const scratch_folder folder;
  const auto path = folder.write("out", "old");
  const auto write_past_limit = [&] {
    const file_size_limit limit(4);
    examples::write_files({{folder / "short", "new"}, {path, "new and longer"}});
  };
  CHECK_THROWS_WITH(write_past_limit(), "cannot write " + path.string() + ": File too large");
  CHECK(folder.read("out") == "old");
  CHECK(folder.entries() == 1);
}

TEST_CASE("A place that cannot hold a file is named in the error") {
  const scratch_folder folder;
  CHECK_THROWS_WITH(examples::write_files({{folder / "no/out", "x"}}),
                    "cannot write " + (folder / "no/out").string() + ": No such file or directory");
  CHECK_THROWS_WITH(examples::write_files({{folder / "", "x"}}), Catch::Matchers::EndsWith("Is a directory"));
  CHECK(folder.entries() == 0);
}

TEST_CASE("Files are written all together, or not at all") {
  const scratch_folder folder;
  const auto path = folder.write("out", "old");
  std::filesystem::create_directory(folder / "folder");
  for (const char* bad : {"no/out", "folder"}) {
    CHECK_THROWS_WITH(examples::write_files({{path, "new"}, {folder / "fresh", "new"}, {folder / bad, "x"}}),
                      Catch::Matchers::ContainsSubstring(bad));
    CHECK(folder.read("out") == "old");
    CHECK(folder.entries() == 2);
  }
  examples::write_files({{path, "new"}, {folder / "fresh", "too"}});
  CHECK(folder.read("out") + folder.read("fresh") == "newtoo");
  CHECK(folder.entries() == 3);
}

TEST_CASE("Writing through a symbolic link replaces its target") {
  const scratch_folder folder;
  std::filesystem::create_symlink(folder.write("target", "old"), folder / "link");
  examples::write_files({{folder / "link", "new"}});
  CHECK(std::filesystem::is_symlink(folder / "link"));
  CHECK(folder.read("target") == "new");
}
