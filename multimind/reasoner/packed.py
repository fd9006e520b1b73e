"""A copy of a model whose weights are laid out once for small batches on a CPU."""

import copy

import torch
from torch import Tensor, nn

from multimind.reasoner.model import Reasoner

NARROWEST = 128  # below this width the layout saves less than each call to oneDNN costs


class PackedLinear(nn.Module):
    """`nn.Linear` lays out its weights anew at every call, which dominates a batch of 40."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self.weight = torch.ops.mkldnn._reorder_linear_weight(linear.weight.detach(), 64)
        self.bias = linear.bias.detach()

    def forward(self, x: Tensor) -> Tensor:
        return torch.ops.mkldnn._linear_pointwise(x, self.weight, self.bias, "none", [], "")


def packed(model: Reasoner) -> Reasoner:
    """The same function in float32, for planning only. Where that cannot help, the model itself."""
    if model.device.type != "cpu" or model.config.width < NARROWEST:
        return model
    twin = copy.deepcopy(model)
    try:
        for block in twin.blocks:
            for name, layer in list(block.named_children()):
                if isinstance(layer, nn.Linear):
                    setattr(block, name, PackedLinear(layer))
    except (AttributeError, RuntimeError):  # this build of torch has no oneDNN
        return model
    return twin
