"""Reads a paper, checks quotations against it, and finds the passages that bear on a point.

Nothing here knows Django, a database or the network.
"""
