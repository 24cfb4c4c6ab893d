"""Kernels for other compiled modules; sums.pxd declares them."""
