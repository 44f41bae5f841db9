"""The architectures that people deploy, each with an input. Those that name a source have trained weights."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import skimage.data
import timm
import torch
import torchvision
import transformers
from detector import Detector
from networks import with_fitted_norms, with_random_weights
from PIL import Image
from torch import nn
from torch.nn import functional
from torchvision import transforms

# These come with scikit-image.
PHOTOS = [
    Path(skimage.data.data_dir) / name
    for name in ["chelsea.png", "coffee.png", "astronaut.png", "rocket.jpg", "motorcycle_left.png"]
]


@dataclass(frozen=True)
class Subject:
    network: nn.Module
    inputs: tuple[torch.Tensor, ...]


def photo(path: Path = PHOTOS[0], side: int = 224) -> torch.Tensor:
    """Prepared as torchvision prepares it for a classifier."""
    steps = [
        transforms.Resize(int(side / 0.875), transforms.InterpolationMode.BICUBIC),
        transforms.CenterCrop(side),
        transforms.ToTensor(),
        transforms.Normalize([0.485, 0.456, 0.406], [0.229, 0.224, 0.225]),
    ]
    return transforms.Compose(steps)(Image.open(path).convert("RGB"))[None]


class Picked(nn.Module):
    """Gives some of a network's results, by their keys."""

    def __init__(self, network: nn.Module, *keys: str | int) -> None:
        super().__init__()
        self.network, self.keys = network, keys

    def forward(self, *inputs: torch.Tensor) -> tuple[torch.Tensor, ...]:
        results = self.network(*inputs)
        return tuple(results[key] for key in self.keys)


class Reader(nn.Module):
    """A CRNN, which reads a line of text."""

    def __init__(self, recurrence: type[nn.LSTM] | type[nn.GRU]) -> None:
        super().__init__()
        self.features = nn.Sequential(*reflecting(3, 16, nn.ReLU(), 2), *reflecting(16, 32, nn.ReLU(), 2))
        self.sequence = recurrence(32, 48, num_layers=2, bidirectional=True)
        self.letters = nn.Linear(96, 37)

    def forward(self, image: torch.Tensor) -> torch.Tensor:
        columns = self.features(image).mean(2).permute(2, 0, 1)
        return self.letters(self.sequence(columns)[0]).log_softmax(2)


class Embedder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.backbone = with_random_weights("resnet18")

    def forward(self, image: torch.Tensor) -> torch.Tensor:
        return functional.normalize(self.backbone(image))


def reflecting(inputs: int, outputs: int, after: nn.Module, stride: int = 1) -> list[nn.Module]:
    return [nn.Conv2d(inputs, outputs, 3, stride, padding=1, padding_mode="reflect"), after]


def super_resolution() -> Subject:
    layers = [*reflecting(3, 32, nn.PReLU(32)), *reflecting(32, 32, nn.PReLU(32))]
    return Subject(nn.Sequential(*layers, *reflecting(32, 27, nn.PixelShuffle(3))), (photo(side=96),))


def decoder(norm: Callable[[int], nn.Module], activation: nn.Module) -> Subject:
    layers = reflecting(3, 64, norm(64), 2)
    layers += [activation, nn.Upsample(scale_factor=2), *reflecting(64, 32, norm(32)), activation]
    return Subject(nn.Sequential(*layers, *reflecting(32, 3, nn.Tanh())), (photo(side=96),))


def seeded(name: str) -> Subject:
    network = with_fitted_norms(timm.create_model(name), torch.cat([photo(each) for each in PHOTOS]))
    # Untrained attention gives all tokens nearly one value. A norm fitted to so little variance would
    # magnify every rounding, in PyTorch's half precision too.
    for layer in network.modules():
        if isinstance(layer, nn.BatchNorm1d):
            layer.running_var += layer.running_mean**2
    return Subject(network, (photo(),))


def trained(kind: Any, source: str, *keys: str, side: int = 224) -> Subject:
    return Subject(Picked(kind.from_pretrained(source), *keys), (photo(side=side),))


def flow() -> Subject:
    class Raft(nn.Module):
        def __init__(self) -> None:
            super().__init__()
            self.network = torchvision.models.optical_flow.raft_small()

        def forward(self, first: torch.Tensor, second: torch.Tensor) -> torch.Tensor:
            return self.network(first, second, num_flow_updates=3)[-1]

    first = photo(side=128)
    return Subject(Raft(), (first, first.roll((2, 3), (2, 3))))


def sentences() -> Subject:
    source = "sentence-transformers/all-MiniLM-L6-v2"
    lines = ["A cat looks out of the window at the rain.", "Coffee, please."]
    tokens = transformers.AutoTokenizer.from_pretrained(source)(lines, padding=True, return_tensors="pt")
    network = Picked(transformers.AutoModel.from_pretrained(source), "last_hidden_state")
    return Subject(network, (tokens["input_ids"], tokens["attention_mask"]))


def line_of_text() -> torch.Tensor:
    pixels = np.asarray(skimage.data.text()[60:92, :96] / 128 - 1, np.float32)
    return torch.from_numpy(pixels).expand(1, 3, -1, -1).contiguous()


ARCHITECTURES: dict[str, Callable[[], Subject]] = {
    "resnet50": lambda: Subject(with_random_weights("resnet50"), (photo(),)),
    "mobilenet_v2": lambda: Subject(with_random_weights("mobilenet_v2"), (photo(),)),
    "unet": lambda: Subject(with_random_weights("unet"), (photo(side=256),)),
    "vit": lambda: trained(transformers.ViTForImageClassification, "google/vit-base-patch16-224", "logits"),
    "dinov2": lambda: trained(transformers.Dinov2Model, "facebook/dinov2-small", "last_hidden_state"),
    "detr": lambda: trained(
        transformers.DetrForObjectDetection, "facebook/detr-resnet-50", "logits", "pred_boxes", side=320
    ),
    "convnext": lambda: Subject(timm.create_model("convnext_tiny.fb_in1k", pretrained=True), (photo(),)),
    "bert": sentences,
    "swin": lambda: seeded("swin_tiny_patch4_window7_224"),
    "mobilevit": lambda: seeded("mobilevit_xxs"),
    "efficientvit": lambda: seeded("efficientvit_b0"),
    "levit": lambda: seeded("levit_128s"),
    "yolo": lambda: Subject(with_fitted_norms(Detector(), photo(side=160)), (photo(side=160),)),
    "raft": flow,
    "super_resolution": super_resolution,
    "style": lambda: decoder(lambda features: nn.InstanceNorm2d(features, affine=True), nn.ReLU()),
    "group_norm": lambda: decoder(lambda features: nn.GroupNorm(8, features), nn.SiLU()),
    "crnn_lstm": lambda: Subject(Reader(nn.LSTM), (line_of_text(),)),
    "crnn_gru": lambda: Subject(Reader(nn.GRU), (line_of_text(),)),
    "embedder": lambda: Subject(Embedder(), (photo(),)),
}
