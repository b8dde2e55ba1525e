"""Data in: the named corpora, DEFT XML and users' tables."""
