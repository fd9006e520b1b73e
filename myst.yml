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
    - title: Minds
      children:
        - file: notebooks/01_theory.ipynb
        - file: notebooks/02_game.ipynb
        - file: notebooks/03_listener.ipynb
        - file: notebooks/04_levels.ipynb
        - file: notebooks/05_equilibrium.ipynb
    - title: The paper's agent
      children:
        - file: notebooks/06_perceiver.ipynb
        - file: notebooks/07_transformer.ipynb
        - file: notebooks/08_training.ipynb
        - file: notebooks/09_mcts.ipynb
        - file: notebooks/10_actor.ipynb
    - title: Does it work?
      children:
        - file: notebooks/11_significance.ipynb
        - file: notebooks/12_foresight.ipynb
        - file: notebooks/13_ablations.ipynb
        - file: notebooks/14_calibration.ipynb
        - file: notebooks/15_minds.ipynb
        - file: notebooks/16_persuasion.ipynb
    - title: Going further
      children:
        - file: notebooks/17_beyond.ipynb
        - file: notebooks/18_agent.ipynb
    - title: Appendices
      children:
        - file: notebooks/19_emotions.ipynb
        - file: notebooks/20_replication.ipynb
        - file: notebooks/21_people.ipynb
    - title: Back matter
      children:
        - file: notebooks/teaching.md
        - file: notebooks/slides.ipynb
          children:
            - file: notebooks/lectures/lecture1.md
            - file: notebooks/lectures/lecture2.md
            - file: notebooks/lectures/lecture3.md
            - file: notebooks/lectures/lecture4.md
            - file: notebooks/lectures/lecture5.md
            - file: notebooks/lectures/lecture6.md
            - file: notebooks/lectures/lecture7.md
            - file: notebooks/lectures/lecture8.md
        - file: notebooks/plan.md
        - file: notebooks/glossary.md
        - file: notebooks/references.md
        - file: notebooks/credits.md
        - file: notebooks/api.md
site:
  template: book-theme
