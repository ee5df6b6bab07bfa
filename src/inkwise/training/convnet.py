"""The convolutional network behind both recognisers."""

import torch
from torch import Tensor, nn

from inkwise.geometry.raster import CHANNELS


def _conv(inputs: int, outputs: int, kernel: int = 3, stride: int = 1) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, (kernel - 1) // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class _Stage(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.shrink = _conv(width, 2 * width, stride=2)
        self.refine = _conv(2 * width, 2 * width)

    def forward(self, image: Tensor) -> Tensor:
        image = self.shrink(image)
        return torch.add(image, self.refine(image))


class ConvNet(nn.Module):
    """Rasters in, logits out."""

    def __init__(self, width: int, stride: int, outputs: int) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            _conv(CHANNELS, width, 2 * stride - 1, stride),
            _Stage(width),
            _Stage(2 * width),
            _conv(4 * width, 12 * width, kernel=1),
            nn.AdaptiveAvgPool2d(1),
            nn.Flatten(),
            nn.Linear(12 * width, outputs),
        )
        self.to(memory_format=torch.channels_last)  # type: ignore[call-overload]

    def forward(self, images: Tensor) -> Tensor:
        logits: Tensor = self.layers(images.permute(0, 3, 1, 2))
        return logits
