import sys


def main() -> None:
    # Imported here, so that Ctrl-C is quiet from the first moment.
    try:
        from skilllint.cli import run

        run()
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
