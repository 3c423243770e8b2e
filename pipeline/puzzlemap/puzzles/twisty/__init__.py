"""Twisty puzzles, built as products of smaller ones."""
