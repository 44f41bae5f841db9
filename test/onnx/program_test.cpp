// tenslet-onnx as its users meet it: files in, files out, and one line for each thing that can be wrong.
#include <google/protobuf/text_format.h>
#include <sys/wait.h>

#include <cstdlib>

#include "example_files/scratch_folder.hpp"
#include "files.hpp"
#include "support/catch.hpp"
#include "support/driver_list.hpp"

namespace program_tests {
namespace {

using namespace onnx_import;
using Catch::Matchers::ContainsSubstring;

/// y = relu(x * w) on a symbolic batch, with w in another file and a flattening whose shape is computed.
constexpr const char* sound_model = R"(
  ir_version: 11
  opset_import { version: 25 }
  graph {
    node { op_type: "Conv" name: "conv" input: ["x", "w"] output: "sums" }
    node { op_type: "Relu" name: "gate" input: "sums" output: "gated" }
    node { op_type: "Shape" input: "gated" output: "count" attribute { name: "end" type: INT i: 1 } }
    node { op_type: "Clip" input: ["count", "rest"] output: "batch" }
    node { op_type: "Concat" input: ["batch", "rest"] output: "flat" attribute { name: "axis" type: INT i: 0 } }
    node { op_type: "Reshape" input: ["gated", "flat"] output: "y" }
    initializer { name: "w" data_type: 1 dims: [1, 1, 2] data_location: EXTERNAL
                  external_data { key: "location" value: "weights.bin" } external_data { key: "offset" value: "4" } }
    initializer { name: "rest" data_type: 7 dims: 1 int64_data: -1 }
    input { name: "x" type { tensor_type { elem_type: 1
            shape { dim { dim_param: "batch" } dim { dim_value: 1 } dim { dim_value: 3 } } } } }
    output { name: "y" }
  })";

class workplace : public scratch_folder {
public:
  workplace() {
    const std::array<float, 3> weights{0, 1, 10};
    write("weights.bin", {reinterpret_cast<const char*>(weights.data()), sizeof(weights)});
    array values(onnx::TensorProto::FLOAT, {2, 1, 3});
    for (std::size_t index = 0; index < 6; ++index) values.set(index, index == 5 ? -1.0L : index);
    write("x.pb", tensor_bytes({"", values}));
  }

  std::filesystem::path path(std::string_view name) const { return *this / name; }
  onnx::NodeProto& node(int number) { return *model.mutable_graph()->mutable_node(number); }
  onnx::TensorProto& weights() { return *model.mutable_graph()->mutable_initializer(0); }

  /// Runs on `model`, cut to at most `bytes`. Returns the exit status, which a crash does not have.
  int run(const std::string& arguments = "--input x.pb", std::size_t bytes = std::string::npos) const {
    write("model.onnx", model.SerializeAsString().substr(0, bytes));
    const std::string command = "cd '" + path("").string() + "' && exec '" ONNX_PROGRAM "' model.onnx " +
                                arguments + " --output-dir results >printed 2>errors";
    support::restore_driver_list();
    const int status = std::system(command.c_str());
    REQUIRE(WIFEXITED(status));
    return WEXITSTATUS(status);
  }

  std::string refusal(const std::string& arguments = "--input x.pb",
                      std::size_t bytes = std::string::npos) const {
    CHECK(run(arguments, bytes) == 1);
    CHECK_FALSE(exists(path("results")));
    std::string message = read("errors");
    CHECK(std::ranges::count(message, '\n') == 1);
    return message;
  }

  onnx::ModelProto model = parsed(sound_model);

private:
  static onnx::ModelProto parsed(const char* words) {
    onnx::ModelProto message;
    REQUIRE(google::protobuf::TextFormat::ParseFromString(words, &message));
    return message;
  }
};

}  // namespace

TEST_CASE("tenslet-onnx writes the model's own shapes and types, and its reports", "[long]") {
  const workplace here;
  here.write("labels.txt",
             "\xef\xbb\xbf"
             "first\r\nsecond\r\n");
  REQUIRE(here.run("--input x.pb --f16 --layout b_fs_yx_fsv16 --plan --times --dot plan.dot --top 2 --labels "
                   "labels.txt") == 0);
  const auto [name, values] = read_tensor(here.path("results/output_0.pb"));
  CHECK(name == "y");
  CHECK(values.type() == onnx::TensorProto::FLOAT);
  CHECK(values.extents() == dimensions{2, 2});
  CHECK(values.floats() == std::vector{10.0F, 21.0F, 43.0F, 0.0F});
  CHECK_THAT(here.read("printed"), ContainsSubstring("conv + gate: convolution | relu") &&
                                       ContainsSubstring("f16 b_fs_yx_fsv16") &&
                                       ContainsSubstring("21.0000  second\nclass    0    10.0000  first\n") &&
                                       ContainsSubstring("ms a run"));
  CHECK_THAT(here.read("plan.dot"), ContainsSubstring("digraph"));
}

TEST_CASE("an unsupported or damaged model gets one line that names the cause") {
  workplace here;
  SECTION("an operator") {
    here.node(1).set_op_type("LSTM");
    here.node(1).set_name("two\nlines");
    CHECK_THAT(here.refusal(),
               ContainsSubstring("LSTM node 'two lines': the operator LSTM is not supported"));
  }
  SECTION("a domain") {
    here.node(1).set_domain("com.example");
    CHECK_THAT(here.refusal(), ContainsSubstring("Relu node 'gate': operators of the domain com.example"));
  }
  SECTION("an opset") {
    here.model.mutable_opset_import(0)->set_version(26);
    CHECK_THAT(here.refusal(), ContainsSubstring("model.onnx: opset 26"));
  }
  SECTION("a file that is cut off") {
    for (std::size_t bytes = 0; bytes < here.model.ByteSizeLong(); bytes += 23)
      CHECK_THAT(here.refusal("--input x.pb", bytes),
                 ContainsSubstring("model.onnx: ") && ContainsSubstring("damaged"));
  }
  SECTION("a cycle") {
    here.node(0).set_input(0, "gated");
    CHECK_THAT(here.refusal(), ContainsSubstring("Conv node 'conv': the tensor 'gated' is used before"));
  }
  SECTION("shapes that do not fit") {
    here.weights().set_dims(1, 2);
    here.weights().set_dims(2, 1);
    CHECK_THAT(here.refusal(), ContainsSubstring("Conv node 'conv'") && ContainsSubstring("read 2 features"));
  }
  SECTION("weights of an absurd size") {
    here.weights().set_dims(0, std::int64_t{1} << 40);
    CHECK_THAT(here.refusal(), ContainsSubstring("tensor 'w'") && ContainsSubstring("passes the limit"));
  }
  SECTION("weights that are cut off, missing or elsewhere") {
    here.write("weights.bin", "12345678");
    CHECK_THAT(here.refusal(), ContainsSubstring("weights.bin is cut off"));
    remove(here.path("weights.bin"));
    CHECK_THAT(here.refusal(), ContainsSubstring("weights.bin: No such file"));
    here.weights().mutable_external_data(0)->set_value("../weights.bin");
    CHECK_THAT(here.refusal(), ContainsSubstring("is not inside the model's folder"));
  }
}

TEST_CASE("wrong inputs and options get one line too") {
  const workplace here;
  here.write("long.pb", tensor_bytes({"x", array(onnx::TensorProto::FLOAT, {2, 1, 4})}));
  here.write("cut.pb", here.read("x.pb").substr(0, 15));
  CHECK_THAT(here.refusal(""), ContainsSubstring("the input 'x' is missing"));
  CHECK_THAT(here.refusal("--input x.pb --input x.pb"), ContainsSubstring("takes 1 inputs, not 2"));
  CHECK_THAT(here.refusal("--input long.pb"),
             ContainsSubstring("'x' must be FLOAT {-1, 1, 3}, not FLOAT {2, 1, 4}"));
  CHECK_THAT(here.refusal("--input cut.pb"), ContainsSubstring("cut.pb: not an ONNX tensor"));
  CHECK_THAT(here.refusal("--input x.pb --layout nchw"), ContainsSubstring("nchw"));
  CHECK_THAT(here.refusal("--photo x.pb"), ContainsSubstring("a photo needs a model"));
}

TEST_CASE("an output that cannot be written leaves the other files as they were") {
  workplace here;
  here.model.mutable_graph()->add_output()->set_name("gated");
  create_directories(here.path("results/output_1.pb"));
  here.write("results/output_0.pb", "old");
  CHECK(here.run("--input x.pb --dot plan.dot") == 1);
  CHECK_THAT(here.read("errors"), ContainsSubstring("output_1.pb: Is a directory"));
  CHECK(here.read("results/output_0.pb") == "old");
  CHECK_FALSE(exists(here.path("plan.dot")));
}

}  // namespace program_tests
