"""Ranked candidates for a disease or a miRNA, with the evidence for them."""
