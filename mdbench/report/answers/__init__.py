"""The sentences that a report opens with."""
