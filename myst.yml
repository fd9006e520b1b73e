# `multimind book` builds this offline. For stock `jupyter book`, first run `make notebooks`:
# the .ipynb files are made from the .py files beside them.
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
    - file: notebooks/play.md
    - file: notebooks/install.md
    - file: notebooks/00_scorecard.ipynb
    - title: Build the agent
      children:
        - file: notebooks/00_theory.ipynb
        - file: notebooks/01_game.ipynb
        - file: notebooks/01_listener.ipynb
        - file: notebooks/02_perceiver.ipynb
        - file: notebooks/02_transformer.ipynb
        - file: notebooks/03_training.ipynb
        - file: notebooks/04_mcts.ipynb
        - file: notebooks/04_planner.ipynb
        - file: notebooks/04_actor.ipynb
        - file: notebooks/05_llm.ipynb
        - file: notebooks/06_emotions.ipynb
    - title: Put it to the test
      children:
        - file: notebooks/07_tournament.ipynb
        - file: notebooks/07_teams.ipynb
        - file: notebooks/08_calibration.ipynb
        - file: notebooks/08_forecasts.ipynb
        - file: notebooks/08_minds.ipynb
        - file: notebooks/09_ablations.ipynb
        - file: notebooks/10_retraining.ipynb
        - file: notebooks/11_reanalysis.ipynb
        - file: notebooks/11_significance.ipynb
        - file: notebooks/12_population.ipynb
        - file: notebooks/12_beyond.ipynb
        - file: notebooks/13_people.ipynb
    - title: Take it further
      children:
        - file: notebooks/14_replication.ipynb
        - file: notebooks/15_agent.ipynb
        - file: notebooks/16_compare.ipynb
        - file: notebooks/17_ceiling.ipynb
        - file: notebooks/18_foresight.ipynb
    - title: Back matter
      children:
        - file: notebooks/teaching.md
        - file: notebooks/slides.ipynb
        - file: notebooks/plan.md
        - file: notebooks/glossary.md
        - file: notebooks/references.md
        - file: notebooks/credits.md
        - file: notebooks/api.md
site:
  template: book-theme
