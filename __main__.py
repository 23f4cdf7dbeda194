"""`python -m prismcade`."""

from prismcade.cli import main

if __name__ == "__main__":
    main()
