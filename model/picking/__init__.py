"""The weights that pick skills and tools."""
