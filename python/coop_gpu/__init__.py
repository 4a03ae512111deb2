"""Write, check and launch GPU kernels on PyTorch, CuPy and NumPy arrays.

    import coop_gpu as coop

    module = coop.compile(source)
    module.row_sums(sums, matrix, rows, cols, grid=3)

A kernel runs where its arrays are. With `check=True` it runs under the checker, which needs no GPU.
"""

from ._algorithms import exclusive_scan, inclusive_scan, reduce, segmented_reduce, select
from ._errors import CheckWarning, CompileError, Fault, Report
from ._module import FIT, Kernel, Module, compile
from ._rows import argsort, layer_norm, rms_norm, sample, softmax, sort, top_k
from ._source import PACKAGE as _PACKAGE

__all__ = [
    "FIT", "CheckWarning", "CompileError", "Fault", "Kernel", "Module", "Report", "compile", "get_include",
    "exclusive_scan", "inclusive_scan", "reduce", "segmented_reduce", "select",
    "argsort", "layer_norm", "rms_norm", "sample", "softmax", "sort", "top_k",
]  # fmt: skip


def get_include() -> str:
    """The folder that holds coop/coop.h, for a compiler's -I."""
    return str(_PACKAGE / "include")
