"""Derives ability tables and constants from replays, and measures how well a table fits a game."""
