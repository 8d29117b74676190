"""What a kernel can tell the translator, to no effect on its results."""


def rarely(condition: bool) -> bool:
    """In `if rarely(test):`, has the branch moved out of the way of the usual path."""
    return condition
