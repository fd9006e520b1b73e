# For each profile, the changes to each chapter's parameters. `-p` goes over these.
default: {}

# A first look at a change, in about a minute. The intervals are wider, and as honest.
quick:
  game: {n_games: 100}
  listener: {n_games: 50}
  levels: {n_games: 60}
  training: {n_games: 600, workers: 1}
  mcts: {n_games: 30}
  actor: {n_games: 60, budget: 200}
  significance: {n_games: 150}
  foresight: {n_games: 40, tested_seats: [4, 7], workers: 1}
  ablations: {n_games: 100, face_games: 60, team_games: 30}
  calibration: {n_games: 60}
  beyond: {n_games: 30, other_tables: [], workers: 1}
  agent: {n_games: 60, class_games: 20}
  people: {n_games: 2}

# Tiny sizes, so that whatever needs no corpus is computed live. The numbers mean nothing.
smoke:
  game: {n_games: 30, workers: 1}
  listener: {n_games: 10, workers: 1}
  levels: {levels: 1, fitting_games: 10, n_games: 3, workers: 1}
  equilibrium: {iterations: 10, deck: [werewolf, werewolf, troublemaker, villager, villager, villager], deck_iterations: 10, starts: 2}
  transformer: {n_games: 20, steps: 5}
  training:
    {n_games: 30, epochs: 2, workers: 1, shipped_games: 20, shipped_epochs: 1, table_games: [4, 4, 4], table_epochs: 1,
     label_games: 10, label_deals: 2, size_games: 12, size_deals: 3}
  mcts: {n_games: 3, budget: 100, workers: 1}
  actor: {n_games: 4, budget: 10, workers: 1}
  significance: {n_games: 10, workers: 1}
  foresight: {n_games: 6, tested_seats: [4], workers: 1}
  ablations: {n_games: 6, face_games: 6, team_games: 5, workers: 1}
  calibration: {n_games: 5, workers: 1}
  minds: {draws: 10}
  beyond: {training_games: 500, training_seeds: [0], opponents: "gut,sleuth", other_tables: [], n_games: 4, workers: 1}
  agent: {n_games: 20, class_games: 5, gru_games: 20, gru_epochs: 1}
  replication: {budget: 30, llm_reasoner_budget: 2, large_budget: 40}
  people: {simulated_participants: 2, n_games: 2}

# The paper's experiment, on the model that `-p llm_model NAME` names. It says its cost first.
paper:
  replication:
    stages: [selfplay, training, finetune, table1, figure4, table2, table3, emotions, transfer, random-plans]
