# In a clone of the project: conda env create -f environment.yml (or micromamba create -f …)
name: logistic-lessons
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.14  # as in .python-version: CleverCSV has no wheel for 3.15
  - anywidget
  - formulaic
  - ipywidgets
  - jupyterlab
  - lxml
  - matplotlib-base
  - numpy
  - openpyxl
  - pandas
  - pyarrow
  - scikit-learn
  - scipy
  - seaborn-base
  - statsmodels
  - nbval
  - pytest
  - pytest-xdist
  - pip
  # This project. pip adds its smaller dependencies, and holds all to the bounds in pyproject.toml.
  - pip:
      - --editable .
