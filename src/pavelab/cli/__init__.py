"""The pavelab command."""
