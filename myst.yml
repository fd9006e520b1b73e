# `multimind book` builds this offline. The .ipynb files are made from the .py files beside them.
version: 1
project:
  title: MultiMind, rebuilt
  description: A book that runs. It builds a theory-of-mind agent for One Night Ultimate Werewolf, and tests it on real games.
  license: MIT
  bibliography: [notebooks/references.bib]
  settings:
    output_matplotlib_strings: remove
  toc:
    - file: notebooks/00_opening.ipynb
    - title: Build the agent
      children:
        - file: notebooks/01_game.ipynb
        - file: notebooks/02_perceiver.ipynb
        - file: notebooks/03_training.ipynb
        - file: notebooks/04_planner.ipynb
        - file: notebooks/05_llm.ipynb
    - title: Put it to the test
      children:
        - file: notebooks/07_tournament.ipynb
        - file: notebooks/08_calibration.ipynb
        - file: notebooks/14_replication.ipynb
site:
  template: book-theme
