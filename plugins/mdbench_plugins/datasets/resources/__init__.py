"""Pinned public files, and readers for those that describe miRNAs and diseases."""
