from pavelab.models.compiled import compiled


def test_works_where_numba_has_nowhere_to_cache():
    """A function with no source file fails to find a cache folder just as one in a read-only install does."""
    names = {}
    exec("def double(x): return 2 * x", names)
    assert compiled(names["double"])(21) == 42
