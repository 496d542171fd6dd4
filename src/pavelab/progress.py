"""How long work tells its caller where it stands."""

from collections.abc import Callable

#: Called with the share done, from 0 to 1, and what is being done. An exception from it stops the work.
Progress = Callable[[float, str], None]
