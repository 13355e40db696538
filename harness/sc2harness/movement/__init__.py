"""Moves every player's units by their orders, and has them engage enemies in reach."""
