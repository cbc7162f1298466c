"""PyTorch's scatter-add, for bench.c."""

from typing import Callable

import torch

WIDTH = 128


def prepare(table: torch.Tensor, words: torch.Tensor, gradients: torch.Tensor) -> Callable:
    table = table.view(torch.float32).view(-1, WIDTH)
    gradients = gradients.view(torch.float32).view(-1, WIDTH)
    words = words.view(torch.int32)
    return lambda: table.index_add_(0, words, gradients)
