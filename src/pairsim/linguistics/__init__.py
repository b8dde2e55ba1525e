"""Parses and WordNet, for the optional notebook on competing systems. They need the extras."""
