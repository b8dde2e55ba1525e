"""Executing, scheduling and checking notebooks."""
