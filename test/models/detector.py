"""A small detector with the kinds of layer that YOLO11 has: split blocks, pyramid pooling, attention, and
a head that decodes distributions into boxes."""

import torch
from torch import nn
from torch.nn import functional


def unit(inputs: int, outputs: int, window: int = 1, stride: int = 1, groups: int = 1) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, window, stride, window // 2, groups=groups, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.SiLU())


class SplitBlock(nn.Module):
    """Half of the features go through `inner`, with a residual."""

    def __init__(self, inputs: int, outputs: int, inner: nn.Module | None = None) -> None:
        super().__init__()
        half = outputs // 2
        self.enter, self.leave = unit(inputs, outputs), unit(3 * half, outputs)
        self.inner = inner or nn.Sequential(unit(half, half, 3), unit(half, half, 3))

    def forward(self, image: torch.Tensor) -> torch.Tensor:
        kept, changed = self.enter(image).chunk(2, 1)
        return self.leave(torch.cat([kept, changed, changed + self.inner(changed)], 1))


class PixelAttention(nn.Module):
    """Two heads. The pixels are the columns of its matrices."""

    def __init__(self, features: int) -> None:
        super().__init__()
        self.project, self.position = (
            unit(features, 2 * features),
            unit(features, features, 3, groups=features),
        )

    def forward(self, image: torch.Tensor) -> torch.Tensor:
        batch, features, height, width = image.shape
        depth = features // 4
        heads = self.project(image).view(batch, 2, features, height * width)
        queries, keys, values = heads.split([depth, depth, 2 * depth], 2)
        shares = (queries.transpose(-2, -1) @ keys * depth**-0.5).softmax(-1)
        return (values @ shares.transpose(-2, -1)).view(image.shape) + self.position(
            values.reshape(image.shape)
        )


class Detector(nn.Module):
    BINS, CLASSES = 16, 80

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(
            unit(3, 16, 3, 2), unit(16, 32, 3, 2), unit(32, 64, 3, 2), SplitBlock(64, 64)
        )
        self.coarse = unit(64, 64, 3, 2)
        self.context = SplitBlock(256, 128, PixelAttention(64))
        self.merge = SplitBlock(192, 64)
        self.heads = nn.ModuleList(nn.Conv2d(width, 4 * self.BINS + self.CLASSES, 1) for width in (64, 128))

    def decode(self, level: torch.Tensor, stride: int) -> torch.Tensor:
        batch, _, height, width = level.shape
        centres = [torch.arange(count, dtype=torch.float32) + 0.5 for count in (height, width)]
        rows, columns = torch.meshgrid(*centres, indexing="ij")
        anchors = torch.stack([columns, rows]).view(1, 2, -1)
        bins, classes = level.flatten(2).split([4 * self.BINS, self.CLASSES], 1)
        shares = bins.view(batch, 4, self.BINS, -1).transpose(2, 1).softmax(1)
        distances = functional.conv2d(shares, torch.arange(self.BINS).float().view(1, -1, 1, 1))[:, 0]
        first, last = anchors - distances[:, :2], anchors + distances[:, 2:]
        return torch.cat([(first + last) / 2 * stride, (last - first) * stride, classes.sigmoid()], 1)

    def forward(self, image: torch.Tensor) -> torch.Tensor:
        fine = self.fine(image)
        pyramid = [self.coarse(fine)]
        for _ in range(3):
            pyramid.append(functional.max_pool2d(pyramid[-1], 5, 1, 2))
        coarse = self.context(torch.cat(pyramid, 1))
        fine = self.merge(torch.cat([functional.interpolate(coarse, scale_factor=2.0), fine], 1))
        return torch.cat([self.decode(self.heads[0](fine), 8), self.decode(self.heads[1](coarse), 16)], 2)
