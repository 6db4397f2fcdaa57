"""The `pybrain` command as a process."""

import gc


def run() -> None:
    # Starting up makes many objects and no garbage, and what is left at the end need not be looked through.
    gc.set_threshold(100_000)
    from pybrain.cli import main

    try:
        main(prog_name="pybrain")
    finally:
        gc.freeze()


if __name__ == "__main__":
    run()
