import pytest
from hypothesis import given
from hypothesis import strategies as st

from stylome import StylomeError
from stylome.ingest.formats.mime import parse_message, part_text

OWN = "I will come on Monday.\n\nBring the keys."
FOOTER = "______________\nrowers mailing list\nhttps://example.org/listinfo/rowers"


def mail(body, kind="text/plain; charset=utf-8"):
    return f"From: Ann <ann@example.org>\nSubject: Re: Oars\nContent-Type: {kind}\n\n{body}"


@pytest.mark.parametrize(
    "tail",
    [
        "Nadawca: Ben <ben@example.org>\nWysłano: 23 maja 2021 21:07\nTemat: Wiosła\n\nTheirs.",
        "-----Message d'origine-----\nDe : Ben\nEnvoyé : 23 mai 2021 21:07\nÀ : Ann\n\nTheirs.",
        "Tarih: 23.05.2021 21:07\nKonu: x\nGönderen: ben@example.org\nKime: a@x.org,\nb@x.org\n\nTheirs.",
        "寄件者：Ben\n日期：2021年5月23日 21:07\n主旨：Oars\n\nTheirs.",
        "*Van:* Ben [mailto:ben@example.org]\n*Verzonden:* zondag 23 mei 2021 21:07\n*Aan:* Ann\n\nTheirs.",
        "Anfang der weitergeleiteten Nachricht:\n\nVon: Ben <b@example.org>\nDatum: 23. Mai 2021\n\nTheirs.",
        "Op zo 23 mei 2021 om 21:07 schreef Benjamin Ray\n<ben@example.org>:\n\n> Theirs.",
        "On May 23, 2021, at 9:07 PM, Benjamin\nRay <ben@example.org>\nwrote:\n> Theirs.",
        "2021年5月23日(日) 21:07 Ben <ben@example.org>:\n\nTheirs.",
        "Il 23/05/21 21:07, Ben ha scritto:\n> Theirs.",
        FOOTER,
        f"Ben wrote:\n> Theirs.\n{FOOTER}\n\n{FOOTER}",
        "--\nYou get this as a member.\nTo unsubscribe, write to rowers+unsubscribe@example.org.",
    ],
)
def test_an_older_message_or_a_footer_goes_in_any_language(read, tail):
    assert read("a.eml", mail(f"{OWN}\n\n{tail}")).texts == [OWN]


@pytest.mark.parametrize(
    "tail",
    [
        "When: 23 May 2021 21:07\nWhere: the boathouse\nContact: ben@example.org\n\nDo come.",
        "For 23 May 2021 at 21:07 we need:\n\noars",
        "From: Leeds 09:00\nTo: York 10:00\nFare: 5\n\nThat is the train.",
        "Born: 23.05.1990\nHome: a@example.org\nWork: b@example.org\n\nThat is me.",
        "------\nI could not unsubscribe, by the way.",
    ],
)
def test_the_writers_own_lists_and_rules_stay(read, tail):
    assert read("a.eml", mail(f"{OWN}\n\n{tail}")).texts == [f"{OWN}\n\n{tail}"]


def test_a_note_just_above_the_headers_stays(read):
    headers = "From: Ben <ben@example.org>\nSent: 23 May 2021 21:07\nTo: Ann\n\nTheirs."
    assert read("a.eml", mail(f"Yes.\nPS: bring the keys.\n{headers}")).texts == ["Yes.\nPS: bring the keys."]


@pytest.mark.parametrize(
    ("label", "codec", "text"),
    [
        ("gb2312", "gb18030", "朱镕基 𠮷"),
        ("iso-8859-8-i", "iso8859-8", "בוקר טוב"),
        ("windows-874", "cp874", "สวัสดี"),
        ("ks_c_5601-1987", "cp949", "똠방각하"),
        ("us-ascii", "utf-8", "žluťoučký"),
    ],
)
def test_charset_labels_mean_what_they_do_in_a_browser(read, label, codec, text):
    word = "".join(f"={byte:02X}" for byte in text.encode(codec))
    head = f"From: =?{label}?Q?{word}?= <a@example.org>\nContent-Type: text/plain; charset={label}\n\n"
    corpus = read("a.eml", head.encode() + text.encode(codec))
    assert (corpus.authors, corpus.texts) == ([text], [text])


def test_a_stray_byte_costs_one_character_and_is_reported(read):
    corpus = read("a.eml", mail("Příliš ").encode() + b"\xc5 mnoho.")
    assert corpus.texts == ["Příliš \ufffd mnoho."] and "could not be decoded" in corpus.notices[0].message


def test_flowed_text(read):
    body = "> Theirs, \n> wrapped.\nIt came \n From afar.\n >5 of us\n-- \nAnn"
    assert read("a.eml", mail(body, "text/plain; format=flowed")).texts == ["It came From afar.\n>5 of us"]


@given(st.lists(st.text("ab >", min_size=1).map("x{}x".format), min_size=1), st.integers(1, 5))
def test_flowing_at_any_width_reads_back(paragraphs, width):
    def flowed(text):
        return " \n".join(f" {text[at : at + width]}" for at in range(0, len(text), width))

    message = mail("\n".join(map(flowed, paragraphs)), "text/plain; format=flowed; delsp=yes")
    assert part_text(parse_message(message.encode()), "utf-8") == "\n".join(paragraphs)


@pytest.mark.parametrize("separator", ["From ", "From -", "From ann Sun May 23 21:07:00 2021"])
def test_a_mailbox_is_cut_only_before_headers(read, separator):
    body = "From Leeds we left at 9:07 in 2021\nand rowed.\n\nFrom now on\nNote: oars."
    assert read("a.mbox", f"{separator}\n{mail(body)}\n\n" * 2).texts == [body, body]


def test_encrypted_mail_is_refused(read):
    with pytest.raises(StylomeError, match="encrypted"):
        read("a.eml", mail("-----BEGIN PGP MESSAGE-----\n\nhQEMA"))


NEXT = "-------------- next part --------------\n"


@pytest.mark.parametrize("name", ["a.eml", "a.txt"])
@pytest.mark.parametrize(
    "notice",
    [
        f"{NEXT}An HTML attachment was scrubbed...\nURL: <http://example.org/a.html>",
        f"{NEXT}A non-text attachment was scrubbed...\nName: a\n b.c\nSize: 9 bytes\nUrl : \nhttp://example.org\n"
        f"{NEXT}An embedded message was scrubbed...\nFrom: Ben <ben@example.org>\nSubject: Oars",
        "-------------- section suivante --------------\nUne pièce jointe HTML a été nettoyée...\nURL: <a>",
        "\t[[alternative HTML version deleted]]",
        "[Non-text portions of this message have been removed]",
    ],
)
def test_a_lists_notices_go_and_the_text_after_them_stays(read, name, notice):
    assert read(name, mail(f"{OWN}\n{notice}\n{NEXT}\nAnd the map.")).texts == [f"{OWN}\n\nAnd the map."]


FULL = "> We could take the small boat down to the weir on Monday and then carry"


@pytest.mark.parametrize(
    ("quoted", "own"),
    [
        (f"{FULL} \nit \n> round.", ""),
        (f"{FULL} \nit round.", ""),
        (f"{FULL}\nit\n> round.", ""),
        (f"{FULL} \nNo.", "No."),
        (f"{FULL}? \nno\n> Why?", "no"),
        (f"{FULL}\nNo\n> Why?", "No"),
        ("> Shall we \nno\n> go?", "no"),
    ],
)
def test_the_wrapped_end_of_a_quoted_line_goes_and_a_short_answer_stays(read, quoted, own):
    assert read("a.eml", mail(f"{quoted}\n\n{OWN}")).texts == [f"{own}\n\n{OWN}".strip()]


@pytest.mark.parametrize(
    ("sender", "author", "address"),
    [
        (
            "Ann Lee via rowers <r@x.org>\nReply-To: r@x.org\nCc: b@x.org, Ann Lee <a@x.org>",
            "Ann Lee",
            "a@x.org",
        ),
        ("\"'Ann Lee' via Rowers\" <r@x.org>\nX-Original-From: Ann Lee <a@x.org>", "Ann Lee", "a@x.org"),
        ("=?utf-8?q?=27Zo=C3=AB=27_via_Rowers?= <r@x.org>", "Zoë", None),
        ('"Ann Lee" (via rowers Mailing List) <r@x.org>', "Ann Lee", None),
        ('"Ann Lee a@x.org [rowers]" <r@x.org>', "Ann Lee", None),
        ("ann--- via rowers <r@x.org>\nReply-To: ann@x.org", "ann@x.org", "ann@x.org"),
        ("Olivia Via Lee <o@x.org>", "Olivia Via Lee", "o@x.org"),
    ],
)
def test_a_sender_that_a_list_rewrote_is_still_that_person(read, sender, author, address):
    corpus = read("a.eml", f"From: {sender}\n\n{OWN}")
    assert corpus.authors == [author] and corpus.table["address"].to_list() == [address]


@pytest.mark.parametrize("name", ["a.eml", "a.mhtml"])
def test_a_multipart_that_is_cut_within_its_text_says_so(read, name):
    page = "--b\nContent-Type: text/html\n\n<p>I will come on Monday."
    picture = "\n--b\nContent-Type: image/png\n\nAAAA"
    for rest, is_told in (("", True), (picture, False), ("\n--b--\n", False)):
        corpus = read(name, mail(page + rest, "multipart/related; boundary=b"))
        assert any("cut short" in notice.message for notice in corpus.notices) == is_told
