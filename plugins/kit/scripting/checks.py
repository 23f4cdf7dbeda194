"""Refuses arguments that no script can have meant."""


def not_negative(verb: str, **values: float | None) -> None:
    """None stands for a default."""
    for name, value in values.items():
        if value is not None and value < 0:
            raise ValueError(f"'{name}' of {verb} must be 0 or more, not {value}")
