"""The parts of mdstack: descriptions, features, inner folds and the learner."""
