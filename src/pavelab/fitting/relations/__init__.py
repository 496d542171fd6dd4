"""The relations that a dataset's inputs obey, and making changed rows obey them too."""

from pavelab.fitting.relations.finding import find_relations
from pavelab.fitting.relations.kinds import Relations
from pavelab.fitting.relations.materials import is_condition
from pavelab.fitting.relations.names import families, short_names

__all__ = ["Relations", "families", "find_relations", "is_condition", "short_names"]
