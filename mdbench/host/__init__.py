"""Finding plugins and identifying their code."""
