"""`python -m wilks`."""

from wilks.cli import main

if __name__ == "__main__":
    main()
