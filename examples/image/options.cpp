#include "options.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cmath>
#include <filesystem>
#include <iostream>
#include <regex>
#include <stdexcept>

#include "common/command_line.hpp"

namespace image_example {
namespace {

dimensions parse_dimensions(const std::string& flag, const std::string& typed) {
  constexpr std::int64_t longest_side = 65536;
  std::smatch sides;
  if (std::regex_match(typed, sides, std::regex(R"( *(\d{1,9}) *(?:x|X|×) *(\d{1,9}) *)"))) {
    const dimensions parsed{std::stoll(sides[1]), std::stoll(sides[2])};
    const auto [least, most] = std::minmax(parsed.width, parsed.height);
    if (least >= 1 && most <= longest_side) return parsed;
  }
  throw std::runtime_error(flag + " takes WIDTHxHEIGHT, each from 1 to " + std::to_string(longest_side) +
                           ", not '" + typed + "'");
}

void check_numbers(const options& asked) {
  if (!std::ranges::all_of(asked.deviation, [](float value) { return std::isnormal(value); })) {
    throw std::runtime_error("--std cannot be zero: values are divided by it");
  }
  if (std::ranges::max(asked.mean) <= 1 && std::ranges::max(asked.deviation) < 1) {
    std::cerr << "tenslet-image: note: --mean and --std are on the 0 to 255 scale; if these are for 0 to 1, "
                 "multiply them by 255\n";
  }
}

void check_named(const CLI::Option& option, const std::string& name) {
  if (option && name.empty()) throw std::runtime_error(option.get_name() + " needs a file's name");
}

void check_distinct(const std::string& first, const std::string& second) {
  using std::filesystem::absolute, std::filesystem::weakly_canonical;
  if (first.empty() || second.empty()) return;
  if (weakly_canonical(absolute(first)) == weakly_canonical(absolute(second))) {
    throw std::runtime_error(second + " is named twice, and would be overwritten");
  }
}

}  // namespace

std::optional<options> parse_options(int count, char** arguments) {
  options asked;
  std::string size, frame_size;
  CLI::App app("Turns a photo or a raw frame into a 1x3xHxW f16 RGB tensor, in one launch.", "tenslet-image");
  const auto add_colour = [&app](const char* flag, std::vector<float>& colour, const char* help) {
    app.add_option(flag, colour, help)->delimiter(',')->allow_extra_args(false)->type_name("R,G,B");
  };

  CLI::Option* photo = app.add_option("photo", asked.input, "A JPEG or PNG; a test chart if left out");
  app.add_option("--size", size, "The tensor's width and height")->type_name("WxH")->required();
  CLI::Option* letterbox =
      app.add_flag("--letterbox", asked.letterbox, "Keep the proportions, and fill the rest");
  app.add_flag("--center-crop", asked.center_crop, "Keep the proportions, and cut off the rest")
      ->excludes(letterbox);
  add_colour("--fill", asked.fill, "The colour around a letterbox (114,114,114)");
  add_colour("--mean", asked.mean, "Subtracted from values on the 0 to 255 scale");
  add_colour("--std", asked.deviation, "Then they are divided by this");
  app.add_option("--like", asked.mode, "A preset, such as pillow-bicubic, or a mode (linear)")
      ->type_name("NAME");
  app.add_flag("--antialias", asked.antialias, "Widen the filter when shrinking");
  app.add_flag("--align-corners", asked.align_corners, "Map corner pixels onto corner pixels");
  CLI::Option* nv12 = app.add_option("--nv12", frame_size, "The file is a raw NV12 frame of this size")
                          ->type_name("WxH")
                          ->needs(photo);
  app.add_flag("--bt709", asked.bt709, "The frame is BT.709, not BT.601")->needs(nv12);
  app.add_flag("--full-range", asked.full_range, "The frame has full range, not limited")->needs(nv12);
  const CLI::Option* npy =
      app.add_option("--npy", asked.npy, "Write the tensor in NumPy's format")->type_name("FILE");
  const CLI::Option* preview =
      app.add_option("--preview", asked.preview, "Write the tensor as a picture, mean and std undone")
          ->type_name("FILE.png");
  app.add_flag("--explain", asked.explain, "Print how the kernel was chosen");
  examples::add_cache_options(app, asked.cache);

  try {
    app.parse(count, arguments);
  } catch (const CLI::CallForHelp&) {
    std::cout << app.help();
    return std::nullopt;
  }
  if (*photo && asked.input.empty()) throw std::runtime_error("the photo's name is empty");
  asked.size = parse_dimensions("--size", size);
  if (*nv12) asked.nv12 = parse_dimensions("--nv12", frame_size);
  asked.mean = examples::colour_of("--mean", asked.mean);
  asked.deviation = examples::colour_of("--std", asked.deviation);
  asked.fill = examples::colour_of("--fill", asked.fill);
  check_numbers(asked);
  check_named(*npy, asked.npy);
  check_named(*preview, asked.preview);
  check_distinct(asked.input, asked.npy);
  check_distinct(asked.input, asked.preview);
  check_distinct(asked.npy, asked.preview);
  return asked;
}

}  // namespace image_example
