"""What the follow-up analyses share."""
