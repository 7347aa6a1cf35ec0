"""What maintainers run: refresh the notebooks' outputs, and look at lessons in JupyterLab."""
