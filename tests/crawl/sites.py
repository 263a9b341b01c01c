"""Sites whose articles are known: built by Pelican, by Hugo, and from plain HTML."""

import json
import random
import subprocess
import sys
from dataclasses import dataclass
from datetime import date, timedelta

from writers import CONTENT_WORDS, text_by

WRITERS = [
    ("Ann Marsh", "female", "34"),
    ("Jiří Dvořák", "male", "51"),
    ("João da Silva", "male", "27"),
    ("Cat O'Neil", "female", "45"),
]
READERS = ["Rita Reader", "Otto Onlooker", "Věra Čtenářka"]
TOPICS = ["Garden", "River", "School"]
MONTHS = {
    "cs": "ledna února března dubna května června července srpna září října listopadu prosince".split(),
    "pt": "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro".split(),
    "de": "Januar Februar März April Mai Juni Juli August September Oktober November Dezember".split(),
}


@dataclass
class Post:
    slug: str
    title: str
    author: str
    gender: str
    age: str
    day: date
    topic: str
    text: str
    comments: list

    @property
    def html(self):
        return "".join(f"<p>{paragraph}</p>\n" for paragraph in self.text.split("\n\n"))

    @property
    def teaser(self):
        return " ".join(self.text.split()[:30]) + "…"

    def month(self, language):
        return MONTHS[language][self.day.month - 1]


def posts(count, seed=0, writers=WRITERS):
    """Comments, as (reader, day, text), are often longer than the article."""
    draw = random.Random(seed)
    made, titles = [], set()
    for number in range(count):
        writer = draw.choice(writers)
        title = ""
        while not title or title in titles:
            title = " ".join(draw.sample(CONTENT_WORDS, draw.randint(2, 5))).capitalize()
        titles.add(title)
        day = date(2021, 1, 1) + timedelta(draw.randrange(900))
        comments = [
            (
                reader,
                day + timedelta(2),
                "Remark " + " ".join(text_by(reader, f"{seed} {number}", draw.choice([5, 40, 260])).split()),
            )
            for reader in draw.sample(READERS, draw.randint(0, 3))
        ]
        text = text_by(writer[0], f"{seed} {number}", draw.randint(60, 260))
        made.append(
            Post(title.lower().replace(" ", "-"), title, *writer, day, draw.choice(TOPICS), text, comments)
        )
    return made


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content, encoding="utf-8")


ABOUT = text_by("the editor", words=120)


def pelican(folder, url, articles, theme="notmyidea"):
    files = {
        f"content/{post.slug}.md": f"Title: {post.title}\nSlug: {post.slug}\nDate: {post.day} 10:20\n"
        f"Modified: 2024-02-02\nAuthor: {post.author}\nCategory: {post.topic}\n"
        f"Tags: {', '.join(post.slug.split('-')[:2])}\n\n{post.text}"
        for post in articles
    }
    files["content/pages/about.md"] = f"Title: About\n\n{ABOUT}"
    files["settings.py"] = (
        f"SITEURL = {url!r}\nSITENAME = 'Field notes'\nTIMEZONE = 'UTC'\n"
        f"DEFAULT_PAGINATION = 4\nTHEME = {str(theme)!r}"
    )
    write(folder, files)
    command = [sys.executable, "-m", "pelican", "content", "-s", "settings.py", "-o", "public", "-q"]
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)


HUGO_THEME = {
    "layouts/_default/baseof.html": """<!doctype html><html lang="en"><head><meta charset="utf-8">
<title>{{ .Title }} | {{ .Site.Title }}</title><meta name="author" content="Site Owner">
{{ template "_internal/opengraph.html" . }}
{{ with .OutputFormats.Get "rss" }}
<link rel="alternate" type="application/rss+xml" href="{{ .Permalink }}">{{ end }}
</head><body><div class="top"><h1><a href="/">{{ .Site.Title }}</a></h1><a href="/about/">About</a></div>
<main>{{ block "main" . }}{{ end }}</main>
<div class="side"><h3>Recent</h3>{{ range first 3 .Site.RegularPages }}
<div><a href="{{ .Permalink }}">{{ .Title }}</a>
by {{ .Params.author }}, {{ .Date.Format "Jan 2, 2006" }}</div>{{ end }}</div>
<p>Powered by Hugo</p></body></html>""",
    "layouts/_default/single.html": """{{ define "main" }}<article class="post"><h2>{{ .Title }}</h2>
{{ if .Params.author }}<div class="meta">
<time datetime="{{ .Date.Format "2006-01-02" }}">{{ .Date.Format "Jan 2" }}</time>
· {{ .ReadingTime }} min · <span>{{ .Params.author }}</span> ·
{{ range .GetTerms "categories" }}<a href="{{ .Permalink }}">{{ .Title }}</a>{{ end }}</div>{{ end }}
<div class="content">{{ .Content }}</div>
{{ range .GetTerms "tags" }}<a href="{{ .Permalink }}">#{{ .Title }}</a> {{ end }}
</article><section id="comments">{{ range .Params.comments }}<article class="post">
<span class="author">{{ .name }}</span>
<div class="content"><p>{{ .text }}</p></div></article>{{ end }}</section>{{ end }}""",
    "layouts/_default/list.html": """{{ define "main" }}{{ range .Paginator.Pages }}<article class="post">
<h2><a href="{{ .Permalink }}">{{ .Title }}</a></h2><div class="meta">
<time datetime="{{ .Date.Format "2006-01-02" }}">{{ .Date.Format "Jan 2" }}</time>
· <span>{{ .Params.author }}</span></div>
<div class="content">{{ .Summary }}</div></article>{{ end }}
{{ template "_internal/pagination.html" . }}{{ end }}""",
}


def hugo(folder, url, articles):
    files = {"content/about.md": f'{{"title": "About"}}\n{ABOUT}'}
    for post in articles:
        front = {
            "title": post.title,
            "date": str(post.day),
            "author": post.author,
            "categories": [post.topic],
            "tags": post.slug.split("-")[:2],
            "comments": [{"name": name, "text": text} for name, _, text in post.comments],
        }
        files[f"content/posts/{post.slug}.md"] = f"{json.dumps(front)}\n{post.text}"
    files["config.toml"] = (
        f'baseURL = "{url}/"\ntitle = "Field notes"\n[markup.goldmark.extensions]\ntypographer = false'
    )
    write(folder, files | HUGO_THEME)
    subprocess.run(["hugo", "--quiet", "--cacheDir", folder / "cache"], cwd=folder, check=True)


def site(
    articles, page, entry, around="<title>{title}</title><a href='/'>Home</a> <a href='/about'>About</a>{}"
):
    """Pages by path: `page(post)` for each article, and `entry(post, link)` in plainly named listings."""

    def whole(title, content):
        return around.replace("{title}", title).replace("{}", content)

    def listing(title, shown, more=""):
        return whole(title, "".join(entry(post, f"/{post.slug}") for post in shown) + more)

    pages = {f"/{post.slug}": whole(post.title, page(post)) for post in articles}
    pages["/about"] = whole("About", f"<h1>About</h1><div><p>{ABOUT}</p></div>")
    groups = {f"/{topic}": [post for post in articles if post.topic == topic] for topic in TOPICS}
    groups |= {f"/pick{number}": [post] for number, post in enumerate(articles[:3])}
    pages |= {path: listing(path[1:], shown) for path, shown in groups.items()}
    menu = " ".join(f"<a href='{path}'>{path[1:]}</a>" for path in groups)
    for start in range(0, len(articles), 5):
        more = f"<p><a href='/?from={start + 5}'>Older</a></p>" if start + 5 < len(articles) else ""
        pages[f"/?from={start}" if start else "/"] = listing(
            "Field notes", articles[start : start + 5], f"{more}<p>{menu}</p>"
        )
    return pages


def marks(corpus, articles):
    """How many articles have each field right, and which other pages were taken for articles."""
    slugs = {post.slug: post for post in articles}
    right = dict.fromkeys(("author", "date", "title", "text"), 0)
    strays = []
    for row in corpus:
        post = slugs.pop(row["id"].rstrip("/").rpartition("/")[2].removesuffix(".html"), None)
        if post is None:
            strays.append(row["id"])
            continue
        right["author"] += row["author"] == post.author
        right["date"] += row["date"] == str(post.day)
        right["title"] += row["title"] == post.title
        right["text"] += row["text"].split() == post.text.split()
    return right, strays
