"""What was run, in prose that a paper can use."""
