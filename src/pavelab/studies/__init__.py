"""The five papers, each as a recipe."""
