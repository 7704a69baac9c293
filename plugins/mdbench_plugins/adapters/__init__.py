"""The parts of the models that wrap other people's methods."""
