"""Cardon and Grabar (2020): annotator agreement, similarity features and regression."""
