"""Between products, OpenBLAS's threads spin on the cores that a query's encoder needs. A search is faster with one."""

import os
from importlib import import_module

ONE_BLAS_THREAD = {"OPENBLAS_NUM_THREADS": "1"}


def import_numpy_with_one_thread() -> None:
    """It reads the variable as it loads. Child processes do not inherit it, since MLX's products need every core."""
    added = ONE_BLAS_THREAD.keys() - os.environ.keys()
    os.environ.update({name: ONE_BLAS_THREAD[name] for name in added})
    import_module("numpy")
    for name in added:
        del os.environ[name]
