"""The glossary of lab quantities."""
