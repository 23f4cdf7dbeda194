"""The rules that the campaign adds."""
