# conda env create -f environment.yml && conda activate multimind && multimind book
name: multimind
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.11
  - nodejs=22
  - pytorch-cpu>=2.5
  - anywidget
  - cloudpickle
  - huggingface_hub
  - ipywidgets
  - joblib
  - jupyterlab
  - jupytext
  - matplotlib-base
  - openai
  - openpyxl
  - pandas
  - papermill
  - pooch
  - safetensors
  - scikit-learn
  - seaborn
  - statsmodels
  - pip
  - pip:
      - jupyter-book==2.1.7  # conda-forge has only Jupyter Book 1
      - --editable .[grading]
