"""Selections and control groups, from game events alone."""
