"""Numba kernels on integer arrays, and the work units that run them."""
