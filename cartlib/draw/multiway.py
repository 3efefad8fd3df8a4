"""The figures of lesson 05."""

__all__: list[str] = []
