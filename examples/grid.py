"""Run the `agent` chapter over a grid with papermill, and gather one data frame."""

from multimind.book import run_grid

grid = {"variant": ["bayes:noise=0.2", "bayes:noise=1"], "opponents": ["bayes", "cloned"]}
rows = run_grid("agent", grid, "effect", reference="bayes", n_games=200, gru_games=0, class_games=0)
print(rows[rows.measure == "won"].round(3).to_string(index=False))
