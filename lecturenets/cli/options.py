"""The arguments and options that several commands share."""

import click

from lecturenets.limits import MAX_BYTES, MAX_TERMS

model = click.argument("source", metavar="MODEL")
encoding = click.option(
    "--encoding", metavar="NAME", help="The files' code page, if not UTF-8, UTF-16 or Windows-1252."
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
max_terms = click.option(
    "--max-terms",
    type=click.IntRange(min=1),
    default=MAX_TERMS,
    metavar="N",
    help=f"The most terms that enumeration may sum.  [default: {MAX_TERMS}]",
)
max_bytes = click.option(
    "--max-memory",
    "max_bytes",
    type=click.FloatRange(min=1e-9, max=1e6),
    default=MAX_BYTES / 2**30,
    callback=lambda context, parameter, gib: int(gib * 2**30),
    metavar="GIB",
    help=f"The GiB of factors that elimination may hold.  [default: {MAX_BYTES >> 30}]",
)
