# Colab's own versions, as of August 2026. `colab.py` runs the handout on them.
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.13
  - pytorch-cpu
  - numpy=2.1.3
  - pip
  - pip:
      - ipython==7.34.0
      - ipywidgets==7.7.1
      - numba==0.61.2
      - pandas==2.2.3
      # A kernel and a server of the same age.
      - ipykernel==6.17.1
      - jupyter-server==2.14.0
      - notebook==6.5.7
