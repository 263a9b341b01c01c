"""Layouts with little or no metadata markup. Each makes the pages of a site from its articles."""

from crawl.sites import site


def czech(articles):
    """No classes and no meta tags; byline, text and comments share one table cell."""

    def byline(post):
        wrote, gender = ("Napsala", "žena") if post.gender == "female" else ("Napsal", "muž")
        return (
            f"<p>{wrote} {post.author}, {post.day.day}. {post.month('cs')} "
            f"{post.day.year} | Rubrika: {post.topic}</p>"
            f"<p>Pohlaví: {gender}, věk: {post.age}</p>"
        )

    def page(post):
        comments = "".join(
            f"<p><b>{name}</b> ({day:%d. %m. %Y}): {text}</p>" for name, day, text in post.comments
        )
        return (
            f"<h2>{post.title}</h2>{byline(post)}{post.html}<hr>"
            f"<h3>Komentáře ({len(post.comments)})</h3>{comments}"
        )

    def entry(post, link):
        return f"<h2><a href='{link}'>{post.title}</a></h2>{byline(post)}<p>{post.teaser}</p>"

    around = (
        "<title>Zápisník</title><table><tr><td><a href='/'>Úvod</a><br>"
        "<a href='/about'>O nás</a><br>Dnes je 5. 5. 2025<td>{}</table>"
    )
    return site(articles, page, entry, around)


def portuguese(articles):
    """Meaningless classes, comments that nothing announces, whole articles in listings, a profile box."""

    def head(post):
        return (
            f"<div class=b>Publicado em {post.day.day} de "
            f"{post.month('pt')} de {post.day.year} por {post.author}</div>"
        )

    def page(post):
        gender = "feminino" if post.gender == "female" else "masculino"
        comments = "".join(
            f"<div class=e><i>{name}</i> {day:%d/%m/%Y}<div class=f>{text}</div></div>"
            for name, day, text in post.comments
        )
        profile = f"<dl><dt>Sexo<dd>{gender}<dt>Idade<dd>{post.age} anos</dl>"
        return f"<div class=a>{post.title}</div>{head(post)}<div class=c>{post.html}</div>{profile}{comments}"

    def entry(post, link):
        return (
            f"<div class=a><a href='{link}'>{post.title}</a></div>{head(post)}<div class=c>{post.html}</div>"
        )

    return site(articles, page, entry)


def unlabelled(articles):
    """Nothing says which words are the name, and American dates."""

    def head(post):
        return f"<div>{post.topic} | {post.author} | {post.day:%m/%d/%Y}</div>"

    def page(post):
        comments = "".join(f"<div><b>{name}</b><p>{text}</p></div>" for name, _, text in post.comments)
        return (
            f"<div><div><b>{post.title}</b></div>{head(post)}"
            f"<div>{post.html}</div><div>{comments}</div></div>"
        )

    def entry(post, link):
        return (
            f"<div><div><b>{post.title}</b></div>{head(post)}<div>"
            f"<p>{post.teaser}</p></div><a href='{link}'>Go</a></div>"
        )

    return site(articles, page, entry)


def forum(articles):
    """Replies look just like the opening post."""

    def row(name, profile, day, html):
        return (
            f"<tr><td><b>{name}</b><br>Joined: 01 Feb 2015<br>Posts: 412<br>{profile}</td>"
            f"<td><small>Posted: {day:%a %b %d, %Y} 4:12 pm</small><hr><div>{html}</div></td></tr>"
        )

    def page(post):
        rows = [row(post.author, f"Gender: {post.gender}<br>Age: {post.age}", post.day, post.html)]
        rows += [
            row(name, "Gender: other<br>Age: 99", day, f"<p>{text}</p>") for name, day, text in post.comments
        ]
        return f"<h2>{post.title}</h2><table><tr><th>Author<th>Message</tr>{''.join(rows)}</table>"

    def entry(post, link):
        return f"<table><tr><td><a href='{link}'>{post.title}</a><td>{post.author}<td>{post.day}</table>"

    return site(articles, page, entry)


def wordpress(articles):
    def head(post):
        return (
            "<div class='entry-meta'>Updated on "
            "<time class=updated datetime='2024-02-02'>February 2, 2024</time> "
            "Posted on <time class='entry-date published' "
            f"datetime='{post.day}T23:30:00-05:00'>{post.day:%B %d, %Y}</time> "
            f"by <span class='author vcard'><a href='/author/x/'>{post.author}</a></span></div>"
        )

    def page(post):
        comments = "".join(
            "<li class='comment even'><article class=comment-body>"
            f"<b class=fn>{name}</b> says: <time datetime='{day}'>{day}</time>"
            f"<div class=comment-content><p>{text}</p></div></article></li>"
            for name, day, text in post.comments
        )
        return (
            f"<article id=post-{post.day:%j%y} class='post-{post.day:%j%y} "
            f"post category-{post.topic} has-comments'>"
            f"<header><h1 class=entry-title>{post.title}</h1>{head(post)}</header>"
            f"<div class=entry-content>{post.html}"
            "<div class=sharedaddy><h3>Share this:</h3><ul><li><a href='#x'>Email</a></ul></div>"
            f"<div class=box><p>{post.author} writes about many things "
            "and lives by the sea with two dogs.</p></div></div>"
            "</article><div id=comments>"
            f"<h2>{len(post.comments)} thoughts on “{post.title}”</h2><ol>{comments}</ol></div>"
        )

    def entry(post, link):
        return (
            "<article class=post><header><h2 class=entry-title>"
            f"<a href='{link}'>{post.title}</a></h2>{head(post)}</header>"
            f"<div class=entry-content>{post.html}</div></article>"
        )

    return site(articles, page, entry)


def line_breaks(articles):
    """No paragraphs, a byline at the foot, and labels in a language that has no list of cues."""

    def body(post):
        text = post.text.replace("\n\n", "<br><br>")
        return f"<br><br>{text}<br><br>Kirjoittanut {post.author} {post.day:%d.%m.%Y}<br>"

    def page(post):
        return f"<center><font size=5>{post.title}</font>{body(post)}</center>"

    def entry(post, link):
        return f"<center><font size=5><a href='{link}'>{post.title}</a></font>{body(post)}</center>"

    return site(articles, page, entry)


def magazine(articles):
    """A lead, the text in sections, and the byline in JSON-LD alone."""

    def page(post):
        data = (
            f'{{"@graph": [{{"@type": "NewsArticle", "author": {{"@id": "#a"}}, '
            f'"datePublished": "{post.day}"}},'
            f'{{"@id": "#a", "name": "{post.author}"}}]}}'
        )
        sections = "".join(
            f"<div class=block><div class=inner><p>{part}</p></div></div>" for part in post.text.split("\n\n")
        )
        return (
            f"<script type='application/ld+json'>{data}</script>"
            f"<h1>{post.title}</h1><div class=perex>{lead(post)}</div>"
            f"<div class=story>{sections}</div><p>Photo by Pat Lens</p>"
        )

    def lead(post):
        return " ".join(reversed(post.text.split()[:25]))

    def entry(post, link):
        return f"<h3><a href='{link}'>{post.title}</a></h3><div class=perex>{lead(post)}</div>"

    return site(articles, page, entry)


THEMES = [czech, portuguese, unlabelled, forum, wordpress, line_breaks, magazine]
