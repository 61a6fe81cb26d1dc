"""The readers that the two papers compare themselves with. docs/readers.md describes each.

In shapes, n is the document's tokens, m the query's, and k the options.
"""
