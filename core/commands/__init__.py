"""The command line: each module reads its arguments, calls a tool and prints."""
