"""Tests that show a similarity or side data to have been made from the known pairs."""
