"""Files into checked tables that remember their cells."""
