"""Tiling: cover a board with pieces, in every way there is."""
