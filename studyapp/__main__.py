"""`python -m studyapp` is the `studyapp` command."""

from studyapp.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
