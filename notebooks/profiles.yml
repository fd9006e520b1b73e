# For each profile, the changes to each chapter's parameters. `-p` goes over these.
default: {}

# Tiny sizes, so that whatever needs no corpus is computed live. The numbers mean nothing.
smoke:
  game: {n_games: 60}
  listener: {n_games: 10}
  perceiver: {n_games: 5}
  transformer: {n_games: 20, steps: 5}
  mcts: {budget: 100, repeats: 2}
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
  actor:
    {n_games: 3, training_games: 10, training_epochs: 1, own_games: 5, own_epochs: 1, development_positions: 4, positions: 16,
     budget: 10, workers: 1}
  emotions: {games: 5, workers: 1}
  tournament: {n_games: 5, budget: 30, arm_games: 10, mixed_games: 10, workers: 1}
  teams: {n_games: 2, games: 3, budget: 10, other_budgets: [5], searches: [random], deals: 3, repeats: 2, learning_games: 10, learning_epochs: 1, workers: 1}
  calibration: {n_games: 10}
  minds: {draws: 10}
  ablations:
    {games: 6, budget: 30, small_budget: 10, workers: 1}
  retraining:
    games: 6
    training_games: 10
    epochs: 1
    planner: "multimind:budget=5"
    amounts: [5]
    workers: 1
  significance: {block: 10, draws: 20, twin_games: 50, workers: 1}
  beyond:
    {training_games: 500, training_seeds: [0], search_games: 4, families: [gut, sleuth], table_sizes: [5], family_games: 4, games: 5,
     workers: 1}
  levels: {levels: 1, fitting_games: 10, games: 3, workers: 1}
  equilibrium: {iterations: 10, deck: [werewolf, werewolf, troublemaker, villager, villager, villager], deck_iterations: 10, samples: 1}
  population: {games: 5, workers: 1}
  people: {simulated_participants: 2, simulated_games: 2}
  replication: {budget: 30, llm_reasoner_budget: 2, large_budget: 40}
  agent: {n_games: 20, class_games: 5, gru_games: 20, gru_epochs: 1}
  compare: {n_games: 10}
  ceiling: {games: 6, budget: 10, positions: 8, workers: 1}
  foresight:
    {training_games: 8, training_epochs: 1, trial_games: 3, trial_epochs: 1, positions: 8, games: 4, other_games: 4, budget: 10,
     seats: [3, 5], seats_games: [3, 3], seats_epochs: 1, tested_seats: [4], tested_games: 4, workers: 1}

# The paper's experiment, on the model that `-p llm_model NAME` names. It says its cost first.
paper:
  replication:
    stages: [selfplay, training, finetune, table1, figure4, table2, table3, emotions, transfer, random-plans]
