"""The saved figures of a report. Only these need matplotlib."""
