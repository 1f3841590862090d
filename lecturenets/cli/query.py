import click

import lecturenets as ln
from lecturenets.cli import options
from lecturenets.cli.console import print_json


@click.command("query")
@options.model
@click.argument("question")
@click.option(
    "--engine", default="elimination", metavar="NAME", help="enumeration, elimination (the default) or pgmpy."
)
@options.as_json
@options.max_terms
@options.max_bytes
@options.encoding
def command(
    source: str,
    question: str,
    engine: str,
    as_json: bool,
    max_terms: int,
    max_bytes: int,
    encoding: str | None,
) -> None:
    """Answer one question about a model.

    \b
      P(b | j, m)   P(B, E | a)   P(cavity or toothache)
      independent(B; E | A)   separated(B; E | A)   blanket(A)   parameters()
      argmax(B, E | j, m)   mpe(j, m)   weight(c, ~s, r, w | c, w)
    """
    model = ln.load(source, encoding=encoding)
    answer = ln.query(model, question, engine, max_terms=max_terms, max_bytes=max_bytes)
    if as_json:
        print_json(answer.to_json())
    else:
        print(answer)
