"""Readers of what users bring: layers, tables and pictures."""
