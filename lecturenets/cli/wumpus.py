import click

import lecturenets as ln
from lecturenets.cli import options
from lecturenets.cli.console import print_json


@click.command("wumpus")
@click.argument("source", metavar="[MAP]", required=False)
@click.option(
    "--pit-prior", type=float, default=0.2, metavar="P", help="Each square's chance of a pit.  [default: 0.2]"
)
@click.option("--method", default="elimination", metavar="NAME", help="elimination (the default) or fringe.")
@options.as_json
@options.max_terms
@options.max_bytes
@options.encoding
def command(
    source: str | None,
    pit_prior: float,
    method: str,
    as_json: bool,
    max_terms: int,
    max_bytes: int,
    encoding: str | None,
) -> None:
    """Find every square's chance of a pit, and the safest squares.

    MAP is a text file, top row first: ? is unknown, . explored without a breeze, and B explored with one.
    Without it, this is the lecture's map:

    \b
      ? ? ? ?
      ? ? ? ?
      B ? ? ?
      . B ? ?
    """
    answer = ln.wumpus(source, pit_prior, method, encoding=encoding, max_terms=max_terms, max_bytes=max_bytes)
    if as_json:
        print_json(answer.to_json())
    else:
        print(answer)
