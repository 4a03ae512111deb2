"""The short way for the usual launch: PyTorch's tensors on one GPU, and Python's own numbers."""

import struct
import sys
from typing import Any

from ._errors import error_for
from ._native import library
from ._signature import Signature


class TensorPath:
    """It leaves all that is unusual or wrong to the general way, which has the messages."""

    def __init__(self, signature: Signature, handles: dict[int, int]) -> None:
        torch = sys.modules["torch"]
        self.handles = handles
        self.count = len(signature.parameters)
        self.classes = (torch.Tensor, torch.nn.Parameter)
        self.pack = struct.Struct(signature.launch_format).pack
        self.native_launch = library().launch
        self.increment_version = torch.autograd.graph.increment_version
        # The public way to the stream takes longer than the rest of a launch.
        self.stream_of = getattr(torch._C, "_cuda_getCurrentRawStream", None) or (
            lambda device: torch.cuda.current_stream(device).cuda_stream
        )
        self.arrays: list[tuple[int, Any]] = []
        self.scalars: list[tuple[int, tuple[type, ...]]] = []
        self.written: list[int] = []
        for i, p in enumerate(signature.parameters):
            if p.is_pointer:
                self.arrays.append((i, p.dtype and getattr(torch, p.dtype, NotImplemented)))
                self.written += [] if p.is_const else [i]
            else:
                self.scalars.append((i, {"bool": (bool,), "bfloat16": (), None: ()}.get(p.dtype, (int, float))))

    def launch(self, config: tuple[int, ...], arguments: tuple[Any, ...]) -> bool:
        """False where it has done nothing."""
        if len(arguments) != self.count:
            return False
        values, device = list(arguments), -1
        for i, classes in self.scalars:
            if type(arguments[i]) not in classes:
                return False
        try:
            for i, dtype in self.arrays:
                x = arguments[i]
                if x is None:
                    values[i] = 0
                    continue
                if type(x) not in self.classes or not x.is_cuda or x.is_neg() or not x.is_contiguous():
                    return False
                if (x.dtype is not dtype and (dtype or x.is_conj())) or (device >= 0 and x.get_device() != device):
                    return False
                device = x.get_device()
                values[i] = x.data_ptr()
            handle = self.handles[device]
            packed = self.pack(*config, device, self.stream_of(device), *values)
        except (KeyError, RuntimeError, OverflowError, struct.error):
            return False
        status = self.native_launch(handle, packed)
        if status:
            raise error_for(status, library().message())
        self.increment_version([arguments[i] for i in self.written if arguments[i] is not None])
        return True
