"""Results as documents: figures, HTML pages and workbooks."""
