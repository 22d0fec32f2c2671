"""Linear models, fitted to every feature at once."""
