"""`python -m rooklab`, for an environment whose commands are not on the PATH."""

from ._main import main

main()
