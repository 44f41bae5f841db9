"""The provider through ONNX Runtime's Python API. `.ci/checks/provider` installs it and runs these."""

import gc
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnx
import onnx.parser
import onnxruntime
import pytest
import tenslet
from sessions import Session, heavy_among, on_cpu

ROOT = Path(__file__).parents[2]
RANDOM = np.random.default_rng(0)


def numbers(*shape):
    """Small whole numbers, so that every sum is exact in any order."""
    return RANDOM.integers(-3, 4, shape).astype(np.float32)


def model_of(graph, **weights):
    model = onnx.parser.parse_model(
        f'<ir_version: 10, opset_import: ["" : 21, "ai.onnx.ml" : 4]> made {graph}'
    )
    model.graph.initializer.extend(onnx.numpy_helper.from_array(each, name) for name, each in weights.items())
    return model.SerializeToString()


def check(model, inputs, parts, on_the_cpu=(), **options):
    session = Session(model, **options)
    np.testing.assert_equal(session.run(inputs), on_cpu(model, inputs))
    found, others = session.placement()
    assert (found, sorted(others.elements())) == (parts, sorted(on_the_cpu))


LAYER = model_of(
    "(float[N,3,H,W] x) => (float[N,8,?,?] y) { c = Conv(x, w) y = Relu(c) }", w=numbers(8, 3, 3, 3)
)


@pytest.mark.parametrize("exporter", ["script", "dynamo"])
def test_exported_models_run_whole(exporter):
    folder = ROOT / "test/onnx/exported" / exporter
    session = Session(folder / "model.onnx")
    image = onnx.numpy_helper.to_array(onnx.load_tensor(folder / "test_data_set_0/input_0.pb"))
    inputs = {session.session.get_inputs()[0].name: image}
    (found,), (wanted,) = session.run(inputs), on_cpu(folder / "model.onnx", inputs)
    np.testing.assert_allclose(found, wanted, rtol=0, atol=1e-5 * np.ptp(wanted))
    assert session.placement() == (1, {})


def test_a_node_that_tenslet_lacks_splits_the_model_though_an_edge_goes_round_it():
    graph = """(float[4,4] x) => (float[4,4] y) {
        a = MatMul(x, w) d = Cast<to=11>(a) e = Neg(d) f = Cast<to=1>(e) b = MatMul(f, w) y = Add(a, b) }"""
    check(model_of(graph, w=numbers(4, 4)), {"x": numbers(4, 4)}, 2, ["Cast", "Neg", "Cast"])


def test_a_part_without_a_product_stays_unless_the_cpu_is_ruled_out():
    model = model_of("(float[9] x) => (float[9] y) { y = Abs(x) }")
    check(model, {"x": numbers(9)}, 0, ["Abs"])
    check(model, {"x": numbers(9)}, 1, whole=True)


def test_a_product_that_nothing_reads_stays():
    graph = "(float[2,4] x) => (float[2,4] y) { m = MatMul(x, w) n = Neg(m) y = Abs(x) }"
    check(model_of(graph, w=numbers(4, 4)), {"x": numbers(2, 4)}, 0, ["MatMul", "Neg", "Abs"])


def test_a_node_of_seven_axes_stays_if_it_cannot_be_tried():
    graph = """(float[N,2,2,2,2,2,2] x, float[2,2] a) => (float[?,?,?,?,?,?,?] y, float[2,2] b) {
        e = Shape<end=1>(x) y = Slice(x, zero, e) b = MatMul(a, a) }"""
    with pytest.raises(Exception, match="fallback to CPU EP"):
        Session(model_of(graph, zero=np.int64([0])), whole=True)


@pytest.mark.parametrize("kind", ["int32", "int64"])
def test_a_token_outside_its_table_is_an_error(kind):
    graph = f"({kind}[2] i) => (float[2,3] y) {{ g = Gather(t, i) y = MatMul(g, w) }}"
    model = model_of(graph, t=numbers(4, 3), w=numbers(3, 3))
    check(model, {"i": np.array([3, -4], kind)}, 1)
    for index in [4, -5]:
        with pytest.raises(Exception, match=f"the index {index} lies outside its table of 4"):
            Session(model).run({"i": np.array([0, index], kind)})


@pytest.mark.parametrize("outputs", ["float[N,3] y", "float[N,3] y, int64[N] p"])
def test_a_position_that_the_device_counts_past_its_table_is_an_error(outputs):
    graph = f"(int64[N] mask) => ({outputs}) {{ p = CumSum(mask, zero) g = Gather(t, p) y = MatMul(g, w) }}"
    model = model_of(graph, t=numbers(4, 3), w=numbers(3, 3), zero=np.int64(0))
    check(model, {"mask": np.int64([1, 0, 1, 1])}, 1)
    session = Session(model)
    with pytest.raises(Exception, match="the index 4 lies outside its table of 4"):
        session.run({"mask": np.int64([1, 1, 1, 1])})
    for mask in [[1, 1, 1, 0], []]:
        inputs = {"mask": np.int64(mask)}
        np.testing.assert_equal(session.run(inputs), on_cpu(model, inputs))


@pytest.mark.parametrize(
    ("node", "inside", "outside", "length"),
    [
        ("Gather<axis=-1>(p, i)", [[2, -3]], [[0, 3]], 3),
        ("GatherElements(p, i)", [[3, -4]], [[0, 4]], 4),
        ("GatherND(p, i)", [[3, 2]], [[0, 3]], 3),
        ("ScatterElements<axis=1>(p, i, pair)", [[2, 0]], [[0, 3]], 3),
        ("ScatterND(p, i, single)", [[3, -3]], [[0, 3]], 3),
    ],
)
def test_an_index_outside_a_computed_table_is_an_error(node, inside, outside, length):
    graph = f"(float[4,3] x, int64[1,2] i) => (float[] y) {{ p = MatMul(x, w) y = {node} }}"
    model = model_of(graph, w=numbers(3, 3), pair=numbers(1, 2), single=numbers(1))
    x = numbers(4, 3)
    check(model, {"x": x, "i": np.int64(inside)}, 1)
    with pytest.raises(Exception, match=f"the index {length} lies outside its table of {length}"):
        Session(model).run({"x": x, "i": np.int64(outside)})


def test_giving_up_a_part_joins_the_others():
    graph = """(float[4,4] x, float[4,4] m) => (float[4,4] y) {
        n = Abs(m) d = Det(n) a = MatMul(x, w) s = Add(a, d) y = MatMul(s, w) }"""
    check(
        model_of(graph, w=numbers(4, 4)), {"x": numbers(4, 4), "m": np.eye(4, dtype="f")}, 1, ["Abs", "Det"]
    )


@pytest.mark.parametrize("sizes", ["1,3,8,8", "N,3,H,W"])
def test_a_mode_that_the_importer_refuses_stays(sizes, capfd):
    graph = f"""(float[{sizes}] x, float[1,4] r, int64[1] b) => (float[?,8,1,1] y) {{
        c = Conv(x, w) y = RoiAlign<mode="max">(c, r, b) }}"""
    inputs = {"x": numbers(1, 3, 8, 8), "r": np.float32([[0, 0, 4, 4]]), "b": np.int64([0])}
    check(model_of(graph, w=numbers(8, 3, 3, 3)), inputs, 1, ["RoiAlign"], log=1)
    assert re.search("tenslet leaves RoiAlign.*lacks the mode 'max'", capfd.readouterr().err)


def test_a_scatter_of_open_size_stays_since_it_may_pass_the_limit():
    graph = "(float[N,1] x, int64[N,1] i) => (float[N,1] y) { p = MatMul(x, w) y = ScatterElements(x, i, p) }"
    inputs = {"x": numbers(20000, 1), "i": RANDOM.permutation(20000)[:, None]}
    check(model_of(graph, w=numbers(1, 1)), inputs, 1, ["ScatterElements"])


def test_sizes_that_depend_on_data_may_be_zero():
    graph = """(float[6,4] x, bool[6] keep) => (float[?,5] y) {
        k = Compress<axis=0>(x, keep) p = MatMul(k, w) y = Relu(p) }"""
    model = model_of(graph, w=numbers(4, 5))
    for kept in [0, 1, 6]:
        check(model, {"x": numbers(6, 4), "keep": np.arange(6) < kept}, 1, ["Compress"])


def test_a_shape_from_data_stays_unless_the_cpu_is_ruled_out():
    model = model_of(
        "(float[4,6] x, int64[2] s) => (float[?,?] y) { p = MatMul(x, w) y = Reshape(p, s) }", w=numbers(6, 6)
    )
    check(model, {"x": numbers(4, 6), "s": np.int64([3, 8])}, 1, ["Reshape"])
    session = Session(model, whole=True)
    for shape in [[3, 8], [2, 12], [3, 8]]:
        inputs = {"x": numbers(4, 6), "s": np.int64(shape)}
        np.testing.assert_equal(session.run(inputs), on_cpu(model, inputs))


def test_a_shape_from_sizes_crosses_from_one_part_to_the_next():
    graph = """(float[N,4] x) => (float[N,4] y) {
        a = MatMul(x, w) s = Shape(a) d = Cast<to=11>(a) e = Neg(d) f = Cast<to=1>(e)
        b = MatMul(f, w) r = Reshape(b, s) y = Abs(r) }"""
    check(model_of(graph, w=numbers(4, 4)), {"x": numbers(3, 4)}, 2, ["Cast", "Neg", "Cast"])


def test_quantized_weights_join_a_later_part():
    graph = """(float[4,4] x) => (float[4,4] y) {
        a = MatMul(x, w) d = Cast<to=11>(a) e = Neg(d) f = Cast<to=1>(e)
        v = DequantizeLinear(q, s) y = MatMul(f, v) }"""
    model = model_of(graph, w=numbers(4, 4), q=numbers(4, 4).astype(np.int8), s=np.array(2, "f"))
    inputs = {"x": numbers(4, 4)}
    session = Session(model)
    np.testing.assert_equal(session.run(inputs), on_cpu(model, inputs, literal=True))
    assert session.placement() == (2, {"Cast": 2, "Neg": 1})


def test_weights_that_the_cpu_must_unpack_keep_their_product_there():
    graph = """(float[4,2] x) => (float[4,2] y) <int4[2,2] q = {33, 67}, float s = {2}> {
        v = DequantizeLinear(q, s) y = MatMul(x, v) }"""
    session = Session(model_of(graph))
    session.run({"x": numbers(4, 2)})
    assert session.placement()[0] == 0


def test_strings_sequences_and_optional_values_stay():
    graph = """(float[2,4] x) => (string[2] y, seq(float[2,4]) s, bool b) {
        p = MatMul(x, w) i = ArgMax<axis=1, keepdims=0>(p) s = SequenceConstruct(p, x)
        o = Optional<type=float[1]>() b = OptionalHasElement(o)
        y = ai.onnx.ml.LabelEncoder<keys_int64s=[0, 1], values_tensor=string[2] {"cat", "dog"}>(i) }"""
    left = ["SequenceConstruct", "Optional", "OptionalHasElement", "LabelEncoder"]
    check(model_of(graph, w=numbers(4, 4)), {"x": numbers(2, 4)}, 1, left)


def test_the_branches_of_control_flow_are_claimed():
    graph = """(float[4,4] x, bool c) => (float[4,4] y) {
        a = MatMul(x, w)
        y = If(c) <then_branch = first () => (float[4,4] t) { t = MatMul(a, w) },
                   else_branch = second () => (float[4,4] e) { e = MatMul(w, a) }> }"""
    model = model_of(graph, w=numbers(4, 4))
    for choice in [True, False]:
        session, inputs = Session(model), {"x": numbers(4, 4), "c": np.array(choice)}
        np.testing.assert_equal(session.run(inputs), on_cpu(model, inputs))
        if not onnxruntime.__version__.startswith(("1.23.", "1.24.")):
            assert session.placement() == (2, {"If": 1})


def test_weights_that_are_inputs_too_can_be_replaced():
    graph = "(float[1,3,5,5] x, float[4,3,3,3] w, float[3,3] m) => (float[1,4,3,3] y)"
    model = model_of(graph + "{ c = Conv(x, w) y = MatMul(c, m) }", w=numbers(4, 3, 3, 3), m=numbers(3, 3))
    session = Session(model)
    for given in [{}, {"m": numbers(3, 3)}, {"w": numbers(4, 3, 3, 3)}, {}]:
        inputs = {"x": numbers(1, 3, 5, 5), **given}
        np.testing.assert_equal(session.run(inputs), on_cpu(model, inputs))
    assert session.placement() == (1, {})


def test_a_size_compiles_once_and_the_last_eight_are_kept(capfd):
    session = Session(LAYER, log=1)

    def compiles(*widths):
        capfd.readouterr()
        for width in widths:
            session.run({"x": numbers(1, 3, 5, width)})
        return capfd.readouterr().err.count("tenslet compiled")

    assert compiles(*range(5, 13)) == 8
    assert compiles(*range(5, 13), 5) == 0
    assert compiles(13, 5, 7) == 1
    assert compiles(6) == 1


def test_many_threads_share_a_session():
    session = Session(LAYER)
    calls = [{"x": numbers(1 + number % 2, 3, 6, 5 + number % 11)} for number in range(200)]
    with ThreadPoolExecutor(8) as pool:
        found = list(pool.map(session.run, calls))
    np.testing.assert_equal(found, [on_cpu(LAYER, each) for each in calls])
    assert not heavy_among(session.placement()[1])


def test_a_bad_size_is_an_error_with_its_cause_and_the_session_goes_on():
    session = Session(LAYER)
    with pytest.raises(Exception, match=r"INVALID_ARGUMENT.*Conv node 'c'"):
        session.run({"x": numbers(1, 3, 1, 1)})
    inputs = {"x": numbers(1, 3, 4, 4)}
    np.testing.assert_equal(session.run(inputs), on_cpu(LAYER, inputs))


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ({"precision": "fp16"}, "'declared' or 'f16', not 'fp16'"),
        ({"device": "abacus"}, r"no OpenCL device matches 'abacus' \(the option 'device'\)"),
        ({"cache": "here"}, "has no option 'cache'"),
    ],
)
def test_a_bad_option_is_named(option, message):
    with pytest.raises(Exception, match=message):
        Session(LAYER, **option)


def test_precision_rounds_what_is_stored():
    model = model_of("(float[1,1] x) => (float[1,1] y) { y = MatMul(x, w) }", w=np.float32([[1 + 2**-12]]))
    assert Session(model).run({"x": np.float32([[1]])})[0] == 1 + 2**-12
    assert Session(model, precision="f16").run({"x": np.float32([[1]])})[0] == 1


def test_the_cache_folder_gets_the_programs(tmp_path):
    session = Session(LAYER, cache_folder=tmp_path / "kernels")
    session.run({"x": numbers(1, 3, 5, 5)})
    assert list((tmp_path / "kernels").iterdir())


def test_each_listed_device_can_be_chosen(capfd):
    assert tenslet.devices()
    for each in tenslet.devices():
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 1
        options.add_provider_for_devices([each], {})
        onnxruntime.InferenceSession(LAYER, options)
        Session(LAYER, log=1, device=each.ep_metadata["position"])
        assert capfd.readouterr().err.count(f"tenslet runs on {each.ep_metadata['name']}") == 2


def test_it_can_be_unloaded_and_loaded_again():
    gc.collect()
    onnxruntime.unregister_execution_provider_library(tenslet.devices()[0].ep_name)
    check(LAYER, {"x": numbers(1, 3, 5, 5)}, 1)


def run_python(code, folder, **variables):
    command = [sys.executable, "-c", code]
    return subprocess.run(command, cwd=folder, env=os.environ | variables, capture_output=True, text=True)


def test_the_lines_of_the_readme(tmp_path):
    (tmp_path / "model.onnx").write_bytes(LAYER)
    (lines,) = re.findall(r"```python\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)
    finished = run_python(lines + "print(session.get_providers()[0])", tmp_path)
    assert (finished.returncode, finished.stdout, finished.stderr) == (0, f"{tenslet.NAME}\n", "")


def test_a_machine_without_a_driver_is_told_so(tmp_path):
    finished = run_python(
        "import tenslet; tenslet.devices()", tmp_path, OCL_ICD_VENDORS=str(tmp_path), OCL_ICD_FILENAMES=""
    )
    assert finished.returncode == 1
    assert "no OpenCL device was found" in finished.stderr
