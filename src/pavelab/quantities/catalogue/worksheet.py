"""Readings that lab worksheets hold."""

QUANTITIES = ()
