# For each profile, the changes to each chapter's parameters. `-p` goes over these.
default: {}

# Tiny sizes, so that whatever needs no corpus is computed live. The numbers mean nothing.
smoke:
  game: {n_games: 60}
  perceiver: {n_games: 5}
  training:
    n_games: 60
    epochs: 2
    workers: 1
    shipped_games: 40
    shipped_epochs: 1
    test_games: 10
    table_games: [6, 6, 6]
    table_epochs: 1
    sizes: [tiny]
    size_games: 30
    size_epochs: 1
    strength_games: 5
  planner: {budget: 100, depth: 2, positions: 2, budgets: [30], bench_budget: 10}
  tournament: {n_games: 5, budget: 30, arm_games: 10, habit_games: 10, workers: 1}
  calibration: {n_games: 10, simulated_games: 20, simulated_folds: [0], simulated_epochs: 1}
  replication: {budget: 30, llm_reasoner_budget: 2}

# The paper's experiment, on the model that `-p llm_model NAME` names. It says its cost first.
paper:
  replication:
    stages: [selfplay, training, finetune, table1, table2, table3, emotions, transfer, random-plans]
