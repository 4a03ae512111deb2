"""What coop needs to know of another library's array, and which stream that library is using."""

import ctypes
import math
import sys
from collections.abc import Iterable
from typing import Any, NamedTuple

HOST = -1
# DLPack's numbers: the CPU and pinned memory; a GPU's memory and managed memory; and the kinds of element.
HOST_DEVICES, CUDA_DEVICES = (1, 3), (2, 13)
KINDS = {0: "int", 1: "uint", 2: "float", 4: "bfloat", 5: "complex"}
BOOL_KIND, READ_ONLY_FLAG, LEGACY_STREAM = 6, 1, 1


class Array(NamedTuple):
    """`address` is good for as long as `owner` lives."""

    address: int
    bytes: int
    dtype: str
    device: int
    is_contiguous: bool
    is_writable: bool
    owner: object


class Tensor(ctypes.Structure):
    """DLPack's DLTensor."""

    _fields_ = (
        ("data", ctypes.c_size_t), ("device_type", ctypes.c_int), ("device", ctypes.c_int), ("axes", ctypes.c_int),
        ("kind", ctypes.c_uint8), ("bits", ctypes.c_uint8), ("lanes", ctypes.c_uint16),
        ("shape", ctypes.POINTER(ctypes.c_int64)), ("strides", ctypes.POINTER(ctypes.c_int64)),
        ("offset", ctypes.c_uint64),
    )  # fmt: skip


class VersionedTensor(ctypes.Structure):
    """DLPack's DLManagedTensorVersioned."""

    _fields_ = (
        ("version", ctypes.c_uint32 * 2), ("owner", ctypes.c_void_p), ("deleter", ctypes.c_void_p),
        ("flags", ctypes.c_uint64), ("tensor", Tensor),
    )  # fmt: skip


capsule_name = ctypes.PYFUNCTYPE(ctypes.c_char_p, ctypes.py_object)(("PyCapsule_GetName", ctypes.pythonapi))
capsule_pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


def library_of(x: object) -> Any:
    """The module torch, cupy or numpy, or None. Whoever has such an array has imported its library."""
    for name, array in (("torch", "Tensor"), ("cupy", "ndarray"), ("numpy", "ndarray")):
        if isinstance(x, getattr(sys.modules.get(name), array, ())):
            return sys.modules[name]
    return None


def is_tensor(x: object) -> bool:
    return isinstance(x, getattr(sys.modules.get("torch"), "Tensor", ()))


def place_name(device: int) -> str:
    return "the host" if device == HOST else f"GPU {device}"


def current_stream(arrays: Iterable[Any]) -> int:
    """That of the library of the first PyTorch or CuPy array on a GPU, or the default stream."""
    for x in arrays:
        library = library_of(x)
        if is_tensor(x) and x.is_cuda:
            return int(library.cuda.current_stream(x.device).cuda_stream)
        if library and library.__name__ == "cupy":
            return int(library.cuda.get_current_stream(x.device.id).ptr)
    return 0


def stream_number(stream: Any) -> int:
    """Of a stream of PyTorch's, CuPy's or cuda.core's, or of a cudaStream_t as a number."""
    if hasattr(stream, "__cuda_stream__"):
        return int(stream.__cuda_stream__()[1])
    number = getattr(stream, "cuda_stream", getattr(stream, "ptr", stream))
    if type(number) is not int or not 0 <= number < 2**64:
        raise TypeError(f"stream= takes a PyTorch or CuPy stream, or a cudaStream_t as an int, and not {stream!r}")
    return number


def from_tensor(x: Any) -> Array:
    """PyTorch's DLPack is slow, and refuses a model's weights."""
    if not (x.is_cuda or x.is_cpu) or str(x.layout) != "torch.strided" or x.is_nested:
        raise ValueError(f"is a {x.layout} tensor on {x.device}, and coop takes dense ones on a CUDA GPU or the host")
    if x.is_conj() or x.is_neg():
        raise ValueError("is a conjugate or negative view; call resolve_conj() and resolve_neg() first")
    dtype = str(x.dtype).removeprefix("torch.")
    return Array(x.data_ptr(), x.numel() * x.element_size(), dtype, x.get_device(), x.is_contiguous(), True, x)


def export(x: Any, stream: int) -> object:
    """A capsule, which keeps the array and frees its description. The array's library makes `stream` wait for it."""
    device_type = x.__dlpack_device__()[0]
    if device_type not in HOST_DEVICES + CUDA_DEVICES:
        raise ValueError("is on a device that is neither a CUDA GPU nor the host")
    keywords = {"stream": stream or LEGACY_STREAM} if device_type in CUDA_DEVICES else {}
    try:
        try:
            return x.__dlpack__(max_version=(1, 0), **keywords)
        except TypeError:  # it predates DLPack 1.0
            return x.__dlpack__(**keywords)
    except BufferError as error:
        raise TypeError(f"is an array of {getattr(x, 'dtype', 'a type')} that cannot be shared: {error}") from None


def is_contiguous(shape: list[int], strides: list[int]) -> bool:
    step = 1
    for size, stride in zip(reversed(shape), reversed(strides)):
        if size > 1 and stride != step:
            return 0 in shape
        step *= size
    return True


def view(x: Any, stream: int) -> Array:
    """The message of a TypeError or ValueError from here follows the argument's name."""
    if is_tensor(x):
        return from_tensor(x)
    if not hasattr(x, "__dlpack__"):
        raise TypeError(f"must be an array with DLPack, and is {type(x).__name__}")
    capsule = export(x, stream)
    name = capsule_name(capsule)
    if name == b"dltensor_versioned":
        versioned = VersionedTensor.from_address(capsule_pointer(capsule, name))
        tensor, is_writable = versioned.tensor, not versioned.flags & READ_ONLY_FLAG
    else:
        tensor, is_writable = Tensor.from_address(capsule_pointer(capsule, name)), True

    shape, item_bytes = tensor.shape[: tensor.axes], tensor.bits * tensor.lanes // 8
    dtype = "bool" if tensor.kind == BOOL_KIND else f"{KINDS.get(tensor.kind, 'other')}{tensor.bits}"
    address = tensor.data + tensor.offset
    if tensor.kind < 5 and item_bytes and address % item_bytes and 0 not in shape:
        raise ValueError(f"is not aligned to the {item_bytes} bytes of its elements")
    device = HOST if tensor.device_type in HOST_DEVICES else tensor.device
    dense = not tensor.strides or is_contiguous(shape, tensor.strides[: tensor.axes])
    return Array(address, math.prod(shape) * item_bytes, dtype, device, dense, is_writable, capsule)
