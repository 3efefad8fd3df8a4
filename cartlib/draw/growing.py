"""The figures of lesson 04."""

__all__: list[str] = []
