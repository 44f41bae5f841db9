// The tuner and its file.
#include "application.hpp"
#include "example_files/scratch_folder.hpp"

using namespace support;

namespace {

std::string replaced(std::string whole, std::string_view from, std::string_view to) {
  for (std::size_t at = 0; (at = whole.find(from, at)) != std::string::npos; at += to.size())
    whole.replace(at, from.size(), to);
  return whole;
}

const device_info some_gpu{.name = "Some GPU", .driver = "1.0"};
const std::string two_entries =
    "tenslet tuning 1\n"
    "Some GPU\t1.0\tone problem\tcopy_tiles\t2\t0123456789abcdef\n"
    "Some GPU\t1.0\tother problem\tcopy_runs\t0\tfedcba9876543210\n";

}  // namespace

TEST_CASE("the tuner's winner is used, saved and loaded", "[tuning]") {
  const scratch_folder folder;
  const context tuned = context::borrow(test_context().queue());
  const image input = ramp_image(tuned, {3, 40, 50}), output = ramp_image(tuned, input.extents());
  const auto what = reorder({}, scale(2));
  const std::vector<kernel_time> times = tune(what, input, output);
  REQUIRE(times.size() >= 2);
  CHECK(std::is_sorted(times.begin(), times.end(), [](const auto& one, const auto& other) {
    return one.microseconds < other.microseconds;
  }));
  CHECK(output.read() == ramp(6000));
  CHECK(prepare(what, input, output).kernel() == times[0].choice.kernel);
  tuned.save_tuning(folder / "tuning.txt");
  const std::string file = folder.read("tuning.txt");

  const context fresh = context::borrow(test_context().queue());
  const image result(fresh, input.extents());
  const auto explanation_with = [&](const std::string& lines) {
    detail::engine_of(fresh).with_tuning([](detail::tuning_table& table) { table = {}; });
    const std::vector<std::string> remarks = fresh.load_tuning(folder.write("edited.txt", lines));
    const prepared call = prepare(what, input, result);
    result.write(ramp(6000, -1));
    call(input, result);
    CHECK(result.read() == ramp(6000, 2));
    std::string all = call.explain();
    for (const auto& list : {remarks, fresh.tuning_remarks()}) {
      for (const std::string& remark : list) detail::append(all, "remark: ", remark, '\n');
    }
    return all;
  };
  CHECK_THAT(explanation_with(file), ContainsSubstring("was used") && !ContainsSubstring("remark"));

  const std::string winner = detail::text('\t', times[0].choice.kernel, '\t', times[0].choice.variant, '\t');
  for (const std::string& stale : {replaced(file, winner, "\tgone\t0\t"),
                                   replaced(file, winner, "\t" + times[0].choice.kernel + "\t99\t"),
                                   replaced(file, winner, winner + "0")}) {
    CHECK_THAT(explanation_with(stale),
               ContainsSubstring("remark: reorder() from") && ContainsSubstring("is stale or unknown"));
  }
  CHECK_THAT(explanation_with(replaced(file, "\treorder", ".1\treorder")),
             ContainsSubstring("remark: line 2: not used here") && !ContainsSubstring("was used"));
}

TEST_CASE("a tuning file reads the same after an editor has saved it", "[tuning]") {
  const std::string saved =
      GENERATE(replaced(two_entries, "\n", "\r\n"), replaced(two_entries, "\n", "\r"),
               "\n\n" + replaced(two_entries, "\n", "\n \n\n"), "\xef\xbb\xbf" + two_entries,
               two_entries.substr(0, two_entries.size() - 1), replaced(two_entries, "\n", " \t\n"),
               "# Tuned last week\n" + two_entries);
  detail::tuning_table table;
  CHECK(table.merge(saved, some_gpu).empty());
  CHECK(table.to_text() == two_entries);
}

TEST_CASE("a bad line is reported by its number, and the others are used", "[tuning]") {
  detail::tuning_table table;
  const std::string file =
      two_entries + "\nSome GPU 1.0 spaces for tabs\nSome GPU\t1.0\tthird\tcopy_runs\tone\tff\n";
  CHECK(table.merge(replaced(file, "\n", "\r\n"), some_gpu) ==
        std::vector<std::string>{"line 5: passed over: it has 1 tab-separated fields, not 6",
                                 "line 6: passed over: the variant 'one' is no number"});
  CHECK(table.to_text() == two_entries);
}

TEST_CASE("names cannot break a tuning file's lines or fields", "[tuning]") {
  const device_info odd{.name = "#1\tGPU\n", .driver = " "};
  detail::tuning_table written, read;
  written.set(odd, "problem", {"kernel", 1, "ff"});
  CHECK(read.merge(written.to_text(), odd).empty());
  CHECK(read.find(odd, "problem").value().variant == 1);
}

TEST_CASE("what is no tuning file is refused", "[tuning]") {
  const scratch_folder folder;
  const context& owner = test_context();
  CHECK_THROWS_WITH(owner.load_tuning(folder / "missing"), ContainsSubstring("No such file"));
  CHECK_THROWS_WITH(owner.load_tuning(folder.write("empty", "\n")), ContainsSubstring("is empty"));
  CHECK_THROWS_WITH(owner.load_tuning(folder.write("table", "id,time\n")),
                    ContainsSubstring("not a tuning file"));
  CHECK_THROWS_WITH(owner.load_tuning(folder.write("later", "tenslet tuning 2\n")),
                    ContainsSubstring("has version 2"));
  CHECK_THROWS_WITH(owner.save_tuning(folder / "missing/tuning.txt"), ContainsSubstring("cannot write"));
}

TEST_CASE("saving keeps a symbolic link and the permissions, and replaces only files", "[tuning]") {
  namespace fs = std::filesystem;
  const scratch_folder folder;
  const context owner = context::borrow(test_context().queue());
  const fs::perms secret = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(folder.write("shared", "old"), secret);
  fs::create_symlink("shared", folder / "link");
  owner.save_tuning(folder / "link");
  CHECK(fs::is_symlink(folder / "link"));
  CHECK(folder.read("shared") == "tenslet tuning 1\n");
  CHECK(fs::status(folder / "shared").permissions() == secret);
  CHECK_THROWS_WITH(owner.save_tuning(folder / "."), ContainsSubstring("not a regular file"));
}
