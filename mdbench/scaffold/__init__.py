"""Starting a plugin package."""
