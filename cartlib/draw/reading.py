"""The figures of lesson 01."""

__all__: list[str] = []
