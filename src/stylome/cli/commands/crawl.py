"""stylome crawl"""

from pathlib import Path
from typing import Annotated

import typer

from stylome import progress
from stylome.cli.groups import with_groups
from stylome.cli.output import Format, Output
from stylome.cli.terminal import printable

app = typer.Typer()


@app.command()
@with_groups
def crawl(
    url: Annotated[str, typer.Argument(help="Any page of the site.")],
    output: Output,
    out: Annotated[
        Path | None, typer.Option(metavar="PATH", help="Save as .parquet, .jsonl, .csv or a stylo folder.")
    ] = None,
    template: Annotated[Path | None, typer.Option(metavar="FILE", help="Use this template.")] = None,
    save_template: Annotated[Path | None, typer.Option(metavar="FILE", help="Save it, to correct.")] = None,
    max_pages: Annotated[int, typer.Option(help="Stop after so many pages.")] = 1000,
    max_megabytes: Annotated[float, typer.Option(help="Stop after so much, unpacked.")] = 500,
    delay: Annotated[float | None, typer.Option(help="Seconds between requests.  [default: 1]")] = None,
    within: Annotated[str, typer.Option(metavar="PATH", help="Keep to paths that start so.")] = "/",
    encoding: Annotated[str | None, typer.Option(metavar="NAME", help="If pages misstate it.")] = None,
    fresh: Annotated[bool, typer.Option("--fresh", help="Start over rather than resume.")] = False,
    explain: Annotated[bool, typer.Option("--explain", help="Name each page that is no article.")] = False,
) -> None:
    """Build a corpus from one web site, working out where its pages keep author, date and title."""
    from stylome.ingest.crawl.crawler import crawl
    from stylome.ingest.writing import save, writer_for
    from stylome.tasks.survey import survey

    if out:
        writer_for(out)
    corpus = crawl(
        url,
        template=template,
        max_pages=max_pages,
        max_megabytes=max_megabytes,
        delay=delay,
        within=within,
        fresh=fresh,
        encoding=encoding,
    )
    is_data = output.format is not Format.table
    say = progress.note if is_data else lambda text: print(printable(text))
    say(f"Pages: {corpus.pages:,}. Articles: {len(corpus):,}. --explain says why the rest are not.")
    if corpus.template.layouts:
        say(f"# The template. To correct it: --save-template, edit, then --template.\n{corpus.template}")
        if save_template:
            corpus.template.save(save_template)
            progress.note(f"Template written to {save_template}")
    if out and len(corpus):
        save(corpus, out)
        progress.note(f"Corpus written to {out}")
    result = survey([corpus])
    others = [notice.message for notice in result.notices if notice.kind == "not an article"]
    result.notices = [notice for notice in result.notices if notice.kind != "not an article"]
    for message in others * explain + [notice.message for notice in result.notices] * is_data:
        say(message)
    output.emit(result)
