"""Kernels for other compiled modules; sums.pxd declares them."""

__pyx_capi__: dict[str, object]
