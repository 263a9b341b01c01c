"""Each text holds all of its writer's words, and nobody else's."""

import json

import pytest
from saved_as import zipped

import stylome

OWN = "I will come on Monday."
WROTE = "On 3 May 2020 at 9:30, Ben <ben@example.org> wrote:"
NOTES = "To: Ann Lee/Leeds/Acme@Acme\ncc:\nSubject: Oars\n\nTheirs."


def mail(body, kind="text/plain"):
    return f"From: Ann <ann@example.org>\nSubject: Re: Oars\nContent-Type: {kind}; charset=utf-8\n\n{body}"


def said(corpus):
    return list(zip(corpus.authors, corpus.texts, strict=True))


@pytest.mark.parametrize(
    "above",
    [
        f"{WROTE}\n[...]\n> Theirs.",
        f"{WROTE}\n\n\n<snip>\n\n>Theirs.\n[long list deleted]",
        f"{WROTE}\n\n\nBR> Theirs.\nBR> More.",
        f"{WROTE}\n--]Theirs.",
        "Ben wrote:\n| Theirs.\n|\n|> Older.",
        "Ben wrote:\n\n >Theirs.",
        "ben@example.org said:\n> Theirs.",
        '>>>>> "ben" == Ben Ray <ben@example.org> writes:\n\n    ben> Theirs.\n    >> Older.',
        "BR> Theirs.",
        "  Ben> Theirs.",
        "br> Theirs.\nbr> More.",
        "  Date: 3 May 2020 09:30\n  From: Ben <ben@example.org>\n  Message-ID: <1@a.org>\n\n\n  | Theirs.",
        "> From: Ben <ben@example.org>\n> Sent: 3 May 2020 9:30\n> Subject: Oars",
    ],
)
def test_an_answer_below_a_quotation_stays_alone(read, above):
    assert read("a.eml", mail(f"{above}\n\n{OWN}")).texts == [OWN]


def test_a_quotation_that_flowed_text_has_stuffed_goes(read):
    body = f"Ben wrote:\n\n >Theirs.\n\n{OWN}"
    assert read("a.eml", mail(body, "text/plain; format=flowed")).texts == [OWN]


@pytest.mark.parametrize(
    "below",
    [
        f"Ben Ray/Leeds/Acme@Acme\n05/03/2020 09:30 AM\n{NOTES}",
        f"\tBen Ray\n\tSent by: Cat Day\n\t03.05.2020 09:30\n\t\t\n{NOTES}",
        f'"Ben Ray" <ben@example.org> on 05/03/2020 09:30:12 AM\nPlease respond to Ben\n{NOTES}',
        ">>> Ben Ray <ben@example.org> 5/3/2020 9:30 AM >>>\nTheirs.",
        ">>> Ben Ray 05/03/20 09:30AM >>>\nTheirs.",
        "--- begin forwarded text\n\nTheirs.",
        "Sent from my iPad\n\nGet Outlook for Android<https://example.org/app>",
        f"{'-' * 20} Yahoo! Groups Sponsor {'-' * 20}~-->\nCheap oars\nhttp://example.org/\n{'-' * 60}~->\n\n"
        "To unsubscribe from this group, send an email to:\nrowers-unsubscribe@example.org",
        f"{'-' * 55}\nThis sf.net email is sponsored by: Oars\nhttp://example.org/",
        f"{'_' * 50}\nDo You Yahoo!?\nGet a free mailbox",
        f"{'_' * 65}\nChat with rowers: http://chat.msn.com\n\nhttp://example.org/mailman/listinfo/rowers",
    ],
)
def test_older_messages_and_adverts_below_go(read, below):
    assert read("a.eml", mail(f"{OWN}\n\n{below}")).texts == [OWN]


@pytest.mark.parametrize(
    "own",
    [
        "mysql> select oars;",
        "SQL> select oars;",
        "ftp> ls\nftp> bye",
        "Ben wrote:\n| oars | 4 |\n| boats | 2 |",
        "|-- oars\n|-- boats",
        "[...]",
        "Regatta\n05/03/2020 09:30 AM\nWhere: the weir\nBring: oars\nCost: none",
        "-----\nThe race is sponsored by Acme: http://example.org/",
    ],
)
def test_the_senders_own_prompts_tables_and_notices_stay(read, own):
    assert read("a.eml", mail(f"{OWN}\n\n{own}")).texts[0].split() == f"{OWN} {own}".split()


@pytest.mark.parametrize("name", ["a.eml", "a.txt"])
def test_pgp_armour_goes_and_escaped_dashes_come_back(read, name):
    signed = (
        f"-----BEGIN PGP SIGNED MESSAGE-----\nHash: SHA256\n\n{OWN}\n\n- - Bring oars.\n"
        "-----BEGIN PGP SIGNATURE-----\n\niQEzBAEB\n=abcd\n-----END PGP SIGNATURE-----\n"
    )
    assert read(name, mail(signed) if name == "a.eml" else signed).texts == [f"{OWN}\n\n- Bring oars."]


@pytest.mark.parametrize(
    ("lead", "kept"), [(WROTE, "Top.\n\nBetween."), ("---------- Forwarded message ---------", "Top.")]
)
def test_gmail_keeps_answers_between_quotations_and_nothing_of_a_forward(read, lead, kept):
    quote = '<blockquote class="gmail_quote">Theirs.</blockquote>'
    lead = f'<div class="gmail_attr">{lead.replace("<", "&lt;")}</div>'
    body = f'<div>Top.</div><div class="gmail_quote">{lead}{quote}<div>Between.</div>{quote}</div>'
    assert read("a.eml", mail(body, "text/html")).texts == [kept]


def test_a_long_post_is_read_once_and_in_full(folder):
    link = {"shortUrl": "https://t.co/b", "expandedUrl": "https://example.org/oars"}
    tweets = ["@ben Oars &amp; boats are… https://t.co/a", "Well…"]
    parts = {
        "account": [{"account": {"username": "ann"}}],
        "tweets": [
            {"tweet": {"full_text": one, "created_at": "Sun May 03 09:30:01 +0000 2020"}} for one in tweets
        ],
        "note-tweet": [
            {
                "noteTweet": {
                    "createdAt": "2020-05-03T09:30:00.000Z",
                    "core": {"text": "Oars & boats are dear: https://t.co/b", "urls": [link]},
                }
            }
        ],
    }
    root = folder(
        {
            f"data/{name}.js": f"window.YTD.{name.replace('-', '_')}.part0 = {json.dumps(items)}"
            for name, items in parts.items()
        }
    )
    whole = ("ann", "Oars & boats are dear: https://example.org/oars")
    assert said(stylome.read(root)) == [whole, ("ann", "Well…")]
    assert said(stylome.read(root / "data/note-tweet.js")) == [whole]


def test_discords_notices_are_nobodys(read):
    texts = ["Pinned a message.", "Started a call that lasted 12 minutes.", "Joined the server. At last!"]
    rows = "".join(f"1,ann,2020-05-03,{text},,\n" for text in texts)
    assert read("a.csv", f"AuthorID,Author,Date,Content,Attachments,Reactions\n{rows}").texts == texts[2:]


def test_instagrams_notices_are_nobodys(read):
    texts = ["Video chat ended", "This poll is no longer available.", "Audio call ended too soon"]
    messages = [{"sender_name": "Ann", "timestamp_ms": 1588498200000, "content": text} for text in texts]
    assert read("message_1.json", json.dumps({"messages": messages})).texts == texts[2:]


@pytest.mark.parametrize(
    ("between", "authors"),
    [
        (["13/05/2020, 18:00:00] Cat: Pay", "13/05/2020, 18:01:00] Ben: No"], ["Ann", "Ben", "Ann"]),
        (["14/05/2020, 08:55:00] Cat: Delivered late"], ["Ann", "Ben", "Cat", "Ann"]),
        (["13/05/2020, 18:00:00] Ann: A wrong clock"], ["Ann", "Ben", "Ann", "Ann"]),
        (
            [
                "13/05/2020, 18:00:00] Cat: \u200eMessages are encrypted.",
                "13/05/2020, 18:01:00] Cat: Another chat",
            ],
            ["Ann", "Ben", "Cat", "Ann"],
        ),
    ],
)
def test_lines_pasted_into_whatsapp_make_no_participant(read, between, authors):
    lines = ["14/05/2020, 09:00:00] Ann: Hi", "14/05/2020, 09:05:00] Ben: Look", *between]
    log = "".join(f"[{line}\n" for line in [*lines, "14/05/2020, 09:06:00] Ann: Oh"])
    assert list(read("chat.txt", log).authors) == authors


@pytest.mark.parametrize(
    ("first", "last", "author"), [("Mira", "Holt", "Mira Holt"), ("v2.3.1,", "Oct 2021", None)]
)
def test_a_manuals_address_or_version_is_no_author(read, first, last, author):
    name = (
        f'<h3 class="author"><span class="firstname">{first}</span> <span class="surname">{last}</span></h3>'
    )
    byline = f'<div class="author">{name}<div class="affiliation">https://example.org/oars/</div></div>'
    page = f"<html><body><h1>Oars</h1>{byline}<p>{'The oars are kept by the weir. ' * 9}</p></body>"
    assert list(read("a.html", page).authors) == [author]


def test_an_epub_by_unknown_author_is_by_nobody(read):
    files = {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": '<container><rootfile full-path="a.opf"/></container>',
        "a.opf": "<package><creator>Unknown Author</creator>"
        '<item id="a" href="a.html" media-type="text/html"/>'
        '<itemref idref="a"/></package>',
        "a.html": f"<p>{OWN}</p>",
    }
    assert said(read("a.epub", zipped(files))) == [(None, OWN)]


def test_a_flat_odt_is_read_as_an_odt(read):
    flat = (
        '<document mimetype="application/vnd.oasis.opendocument.text">'
        "<master-styles><p>Head</p></master-styles>"
        "<body><tracked-changes><p>Deleted</p></tracked-changes>"
        f"<p>{OWN}<annotation><creator>Ben</creator><p>Why?</p></annotation></p></body></document>"
    )
    assert said(read("a.fodt", flat)) == [(None, OWN)]


@pytest.mark.parametrize(
    "code", [r"{EQ \\o\\al(\\s\\up 9(kan),\u28450?)}", r"{EQ \\o(\\s\\up 9(}{kan}{);\u28450?)}"]
)
def test_rtf_keeps_the_base_of_ruby(read, code):
    assert read("a.rtf", r"{\rtf1 See {\field{\*\fldinst " + code + r"}{\fldrslt }} here.}").texts == [
        "See 漢 here."
    ]
