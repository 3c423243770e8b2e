"""Boards, grids, welding, dissolves, boundary walks and sheets."""
