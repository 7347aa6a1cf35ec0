"""The static book, made from the notebooks. It holds no lesson text."""
