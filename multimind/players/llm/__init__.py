"""The paper's five players, on a language model."""
