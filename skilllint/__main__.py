import gc
import sys


def main() -> None:
    # There are few reference cycles, so only a long-running process needs frequent garbage collection.
    if "preview" not in sys.argv[1:2] and "--watch" not in sys.argv:
        gc.set_threshold(300_000)
    # Imported here, so that Ctrl-C during the imports prints no traceback.
    try:
        from skilllint.cli.terminal import prepare_streams

        prepare_streams()
        from skilllint.cli.app import run

        run()
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
