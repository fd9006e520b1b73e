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
    - title: Minds, and the game
      children:
        - file: notebooks/01_theory.ipynb
        - file: notebooks/02_game.ipynb
    - title: The agent, part by part
      children:
        - file: notebooks/03_listener.ipynb
        - file: notebooks/04_perceiver.ipynb
        - file: notebooks/05_transformer.ipynb
        - file: notebooks/06_training.ipynb
        - file: notebooks/07_mcts.ipynb
        - file: notebooks/08_planner.ipynb
        - file: notebooks/09_actor.ipynb
    - title: Does it work, and why?
      children:
        - file: notebooks/10_ceiling.ipynb
        - file: notebooks/11_foresight.ipynb
        - file: notebooks/12_tournament.ipynb
        - file: notebooks/13_teams.ipynb
        - file: notebooks/14_ablations.ipynb
    - title: Real players
      children:
        - file: notebooks/15_calibration.ipynb
        - file: notebooks/16_forecasts.ipynb
        - file: notebooks/17_minds.ipynb
    - title: Going further
      children:
        - file: notebooks/18_levels.ipynb
        - file: notebooks/19_equilibrium.ipynb
        - file: notebooks/20_beyond.ipynb
        - file: notebooks/21_agent.ipynb
    - title: Appendices
      children:
        - file: notebooks/22_llm.ipynb
        - file: notebooks/23_emotions.ipynb
        - file: notebooks/24_retraining.ipynb
        - file: notebooks/25_reanalysis.ipynb
        - file: notebooks/26_significance.ipynb
        - file: notebooks/27_population.ipynb
        - file: notebooks/28_people.ipynb
        - file: notebooks/29_replication.ipynb
        - file: notebooks/30_compare.ipynb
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
