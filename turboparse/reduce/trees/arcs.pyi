# Only other Cython modules use this one: see arcs.pxd.
