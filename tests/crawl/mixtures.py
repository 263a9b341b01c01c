"""Layouts put together at random from parts that themes use, so that no detector is fitted to one."""

import random

from crawl.sites import site

TITLES = [
    "<h1>{}</h1>",
    "<h2 class=t>{}</h2>",
    "<h3><span>{}</span></h3>",
    "<div class=hd>{}</div>",
    "<p><b>{}</b></p>",
]
DATES = [
    lambda post: f"{post.day}",
    lambda post: f"{post.day:%A, %B %d, %Y}",
    lambda post: f"{post.day:%d %b %Y}, 10:15",
    lambda post: f"{post.day.day}. {post.day.month}. {post.day.year} v 9:05",
    lambda post: f"{post.day.day}. {post.month('cs')} {post.day.year}",
    lambda post: f"segunda-feira, {post.day.day} de {post.month('pt')} de {post.day.year}",
    lambda post: f"{post.day.day}. {post.month('de')} {post.day.year}",
    lambda post: f"{post.day:%d/%m/%Y} às 14h30",
]
BYLINES = [
    "<p>Posted by {author} on {date} in {topic}</p>",
    "<div class=m>Written by <a href='/u/1'>{author}</a> — {date}</div>",
    "<div class=m><span>{date}</span> <span>{author}</span> <a href='/{topic}'>{topic}</a></div>",
    "<p><i>{author}, {date}</i></p>",
    "<div class=w>{author}</div><div class=d>{date}</div>",
    "<table><tr><td>Autor:<td>{author}<tr><td>Datum:<td>{date}<tr><td>Věk:<td>{age}</table>",
    "<ul><li>Por {author}<li>{date}<li>Categoria: {topic}</ul>",
    "<p>Vložil(a) {author} dne {date}</p>",
    "<p><small>{date} by {author} ({gender}, {age}) · 4 min read</small></p>",
    "<div>Von {author} am {date}</div>",
    "<p>This entry was posted in {topic} on {date} by {author}.</p>",
    "<p><b>Author:</b> {author}<br><b>Gender:</b> {gender}<br><b>Date:</b> {date}</p>",
]
BODIES = ["<div class=x>{}</div>", "<div id=txt>{}</div>", "<div>{}</div>", "<section>{}</section>", "{}"]
COMMENTS = [
    "<div class=comment><span class=author>{name}</span> {day}<p>{text}</p></div>",
    "<div class=k><div class=m>Posted by {name} on {day}</div><div class=x><p>{text}</p></div></div>",
    "<div><b>{name}</b> wrote:<p>{text}</p></div>",
    "<p><b>{name}:</b> {text}</p>",
    "<div class=r><h4>{name}</h4><p>{text}</p></div>",
    "<div class=r><p>{text}</p><small>{name}, {day}</small></div>",
    "<table><tr><td>{name}<br>{day}<td>{text}</table>",
]
ANNOUNCEMENTS = [
    "<h3>Comments</h3>{}",
    "<div><h4>Diskuse k článku</h4>{}</div>",
    "<div class=z>{}</div>",
    "<hr>{}",
]
FRAMES = [
    "<title>{title} - Notes</title><div id=nav><a href='/'>Notes</a></div><div id=main>{}</div>"
    "<div id=foot>© 2024 Notes Media. All rights are reserved by the people who wrote these pages.</div>",
    "<title>Notes</title><h1><a href='/'>Notes</a></h1><table><tr><td>We are a small group of friends who "
    "write about whatever comes to mind, "
    "most days of the week, and have done so since 1 May 2004.<td>{}</table>",
    "<title>Notes: {title}</title><header><h1>Notes</h1></header><main><article>{}</article></main>"
    "<aside><h3>Latest</h3><ul><li>Rita Reader on <a href='/'>a post</a>, 2 May 2024</ul></aside>",
    "<title>{title}</title><p><a href='/'>Home</a> | <a href='/about'>About</a></p>{}<p>Powered by Quill</p>",
]


def mixture(articles, seed):
    draw = random.Random(seed)
    title, date, byline, body, comment, announcement, frame = map(
        draw.choice, (TITLES, DATES, BYLINES, BODIES, COMMENTS, ANNOUNCEMENTS, FRAMES)
    )
    order = draw.choice(["{title}{byline}{body}"] * 2 + ["{byline}{title}{body}", "{title}{body}{byline}"])
    teasers, always_announced = draw.random() < 0.6, draw.random() < 0.5

    def article(post, heading, html):
        signed = byline.format(**vars(post), date=date(post))
        return order.format(title=title.format(heading), byline=signed, body=body.format(html))

    def page(post):
        remarks = "".join(comment.format(name=name, day=day, text=text) for name, day, text in post.comments)
        return article(post, post.title, post.html) + (
            announcement.format(remarks) if remarks or always_announced else ""
        )

    def entry(post, link):
        return article(
            post, f"<a href='{link}'>{post.title}</a>", f"<p>{post.teaser}</p>" if teasers else post.html
        )

    return site(articles, page, entry, frame)
