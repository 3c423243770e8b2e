"""Colored slots and moves that permute them: spaces, scrambles and solutions."""
