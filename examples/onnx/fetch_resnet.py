#!/usr/bin/env python3
"""Downloads Microsoft's trained ResNet-50 (Apache-2.0), and writes it as an ONNX file with its labels and a
photo of a cat (Stefan van der Walt, CC0). It needs no PyTorch, which would take minutes to install."""

import argparse
import json
import shutil
from pathlib import Path
from typing import Any

import onnx
import skimage.data
from huggingface_hub import hf_hub_download
from onnx import helper, numpy_helper
from safetensors.numpy import load_file

SOURCE = "microsoft/resnet-50"


class Writer:
    def __init__(self) -> None:
        self.weights = load_file(hf_hub_download(SOURCE, "model.safetensors"))
        self.nodes: list[onnx.NodeProto] = []

    def node(self, kind: str, *inputs: str, **attributes: Any) -> str:
        name = f"{kind.lower()}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [name], **attributes))
        return name

    def unit(self, image: str, name: str, stride: int = 1) -> str:
        """A convolution and its batch normalisation."""
        weights = f"{name}.convolution.weight"
        pads = [self.weights[weights].shape[-1] // 2] * 4
        sums = self.node("Conv", image, weights, strides=[stride, stride], pads=pads)
        parts = ["weight", "bias", "running_mean", "running_var"]
        return self.node("BatchNormalization", sums, *(f"{name}.normalization.{part}" for part in parts))

    def block(self, image: str, name: str, stride: int) -> str:
        inner = self.node("Relu", self.unit(image, f"{name}.layer.0"))
        inner = self.node("Relu", self.unit(inner, f"{name}.layer.1", stride))
        if f"{name}.shortcut.convolution.weight" in self.weights:
            image = self.unit(image, f"{name}.shortcut", stride)
        return self.node("Relu", self.node("Add", self.unit(inner, f"{name}.layer.2"), image))

    def model(self, depths: list[int]) -> onnx.ModelProto:
        image = self.node("Relu", self.unit("image", "resnet.embedder.embedder", 2))
        image = self.node("MaxPool", image, kernel_shape=[3, 3], strides=[2, 2], pads=[1] * 4)
        for stage, depth in enumerate(depths):
            for layer in range(depth):
                stride = 2 if stage > 0 and layer == 0 else 1
                image = self.block(image, f"resnet.encoder.stages.{stage}.layers.{layer}", stride)
        features = self.node("Flatten", self.node("GlobalAveragePool", image))
        scores = self.node("Gemm", features, "classifier.1.weight", "classifier.1.bias", transB=1)
        shares = self.node("Softmax", scores)
        graph = helper.make_graph(
            self.nodes,
            SOURCE,
            [helper.make_tensor_value_info("image", onnx.TensorProto.FLOAT, ["batch", 3, 224, 224])],
            [helper.make_tensor_value_info(shares, onnx.TensorProto.FLOAT, ["batch", 1000])],
            [
                numpy_helper.from_array(values, name)
                for name, values in self.weights.items()
                if values.ndim > 0
            ],
        )
        return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    settings = json.loads(Path(hf_hub_download(SOURCE, "config.json")).read_text())
    (folder / "labels.txt").write_text(
        "".join(settings["id2label"][str(each)] + "\n" for each in range(1000))
    )
    shutil.copyfile(Path(skimage.data.data_dir) / "chelsea.png", folder / "cat.png")
    # The model comes last and whole, so that it shows that all is there.
    onnx.save(Writer().model(settings["depths"]), folder / "partial.onnx")
    (folder / "partial.onnx").replace(folder / "resnet50.onnx")


if __name__ == "__main__":
    main()
