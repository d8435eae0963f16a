import gc
import sys


def main() -> None:
    # Little of our garbage has cycles, and none of what the imports make.
    gc.set_threshold(100_000)
    # Imported here, so that Ctrl-C is quiet from the first moment.
    try:
        from skilllint.cli import run

        run()
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
