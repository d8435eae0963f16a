def preview() -> None:
    pass
