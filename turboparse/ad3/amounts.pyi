"""Only Cython calls this module."""

__pyx_capi__: dict[str, object]
