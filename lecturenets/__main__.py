import gc

# A command builds many objects and hardly any garbage, so collecting often only costs time.
_ALLOCATIONS_PER_COLLECTION = 200_000


def run() -> None:
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)
    from lecturenets.cli import main

    try:
        main(prog_name="lecturenets")
    finally:
        gc.freeze()  # spares the last collection, as the interpreter shuts down


if __name__ == "__main__":
    run()
