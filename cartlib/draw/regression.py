"""The figures of lesson 02."""

__all__: list[str] = []
