import json
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st
from saved_as import zipped

import stylome
from stylome import StylomeError
from stylome.ingest import limits


def said(corpus):
    return list(zip(corpus.authors, corpus.texts, strict=True))


def told(corpus):
    return " ".join(notice.message for notice in corpus.notices)


def lines(*items):
    return "\n".join(map(json.dumps, items))


@pytest.mark.parametrize(
    "stamp",
    [
        "5/23/21, 9:07\u202fPM - ",
        "23/05/2021 21:07 - ",
        "23/05/2021,\xa021:07\xa0-\xa0",
        "23.05.21, 9:07 abends - ",
        "23. 5. 2021 21:07 - ",
        "23/5/21, 9:07 p.\xa0m. - ",
        "23.5.2021 klo 21.07 - ",
        "23.05.21 г., 21:07 ч. - ",
        "2021-05-23 21 h 07 - ",
        "2021/5/23 晚上9:07 - ",
        "2021. 5. 23. 오후 9:07 - ",
        "21:07, 23/05/2021 - ",
        "٢٣\u200f/٥\u200f/٢٠٢١، ٩:٠٧ م - ",
        "23 May 2021 21:07 - ",
        "[23/5/2564 BE 21:07:00] ",
        "[5/23/21, 9:07:00 PM] ",
        "[2021-05-23 21:07:00] ",
        "23/05/21 21:07:00: ",
    ],
)
def test_a_chat_log_in_any_locale(read, stamp):
    corpus = read("a.txt", f"{stamp}Ann Lee: oars:  two\n\nor three\r\n{stamp}+44 7700 900123: ok")
    assert said(corpus) == [("Ann Lee", "oars:  two\n\nor three"), ("+44 7700 900123", "ok")]
    assert corpus.column("date") == ["2021-05-23T21:07:00"] * 2


def test_what_whatsapp_wrote_on_android_is_left_out(read):
    entries = [
        "Ann created group “Oars: spare”",
        'Ben changed the subject from "a: b" to "c"',
        "Ann: <Médias omis>",
        "Ann: IMG-20210523-WA0001.jpg (Datei angehängt)\nour boat",
        "Ben: This message was deleted",
        "Ben: location: https://maps.google.com/?q=1,2",
        "Ben: POLL:\nWhen?\nOPTION: Noon (2 votes)",
        "Ben: > Ann said this\nand I agree <This message was edited>",
        "Ann: look\n[5/22, 8:00 PM] Cat: not mine",
        'Ann "Cap" Lee: <3\nDue 24/05/2021 10:00 - oars',
    ]
    corpus = read("Ann_chat.txt", "".join(f"23/05/2021, 21:07 - {entry}\n" for entry in entries))
    assert said(corpus) == [
        ("Ann", "our boat"),
        ("Ben", "and I agree"),
        ("Ann", "look"),
        ('Ann "Cap" Lee', "<3\nDue 24/05/2021 10:00 - oars"),
    ]
    assert all(
        what in told(corpus) for what in ("system lines", "media placeholders", "forwarded", "quotations")
    )


def test_an_iphones_zip_gives_messages_and_no_attachments(read):
    stamp = "[23.05.21, 21:07:00] "
    log = (
        f"{stamp}Rowers: \u200eNachrichten und Anrufe sind verschlüsselt.\n"
        f"\u200e{stamp}Ann: \u200eBild weggelassen\n"
        f"\u200e{stamp}Ann: unser Boot \u200e<Anhang: 00000003-PHOTO.jpg>\n"
        f"\u200e{stamp}Ann: plan.pdf • \u200e3 Seiten \u200eDokument weggelassen\n"
        f"{stamp}~\u202fBen: danke\n"
    )
    files = {"_chat.txt": log, "00000003-PHOTO.jpg": "x", "00000004-notes.txt": "By somebody else."}
    for questioned in (False, True):
        corpus = read("chat.zip", zipped(files), questioned=questioned)
        assert said(corpus) == [("Ann", "unser Boot"), ("Ben", "danke")]


def test_the_order_of_day_and_month_is_never_guessed(read):
    def dates(days, **options):
        corpus = read("a.txt", "".join(f"{day}/21, 10:00 - Ann: hi\n" for day in days), **options)
        return [date and date[:10] for date in corpus.column("date")], told(corpus)

    assert dates(["1/2", "1/13"])[0] == ["2021-01-02", "2021-01-13"]
    assert dates(["9/2", "1/3"])[0] == ["2021-02-09", "2021-03-01"]
    assert dates(["1/2"], date_order="dmy")[0] == ["2021-02-01"]
    blank, message = dates(["1/2"])
    assert blank == [None] and "--date-order" in message


def test_a_diary_is_no_chat_and_a_chat_can_be_read_as_text(read):
    diary = "23/05/2021 21:07 - We rowed out.\n24/05/2021 08:00 - We rowed back."
    assert said(read("Ann_diary.txt", diary)) == [("Ann", diary)]
    assert read("Ann_a.txt", "23/05/2021 21:07 - Ben: hi", input_format="txt").authors == ["Ann"]


WORDS = st.text("abé😀:-<3 ", min_size=1).map("{}x".format).map(str.strip)


@given(
    st.lists(st.tuples(st.sampled_from(["Ann", "Ben Ray"]), WORDS), min_size=1, max_size=5),
    st.datetimes(datetime(2010, 1, 13), datetime(2010, 1, 31)),
    st.sampled_from(["%m/%d/%y, %I:%M %p - ", "[%d.%m.%Y, %H:%M:00] "]),
)
def test_a_log_reads_back(tmp_path_factory, messages, moment, form):
    path = tmp_path_factory.getbasetemp() / "log.txt"
    path.write_text("".join(f"{moment:{form}}{name}: {text}\n" for name, text in messages), "utf-8")
    corpus = stylome.read(path)
    assert said(corpus) == messages
    assert set(corpus.column("date")) == {f"{moment:%Y-%m-%dT%H:%M}:00"}


def telegram(name, account, text, **more):
    return {
        "type": "message",
        "date": "2021-05-23T21:07:00",
        "from": name,
        "from_id": account,
        "text": text,
    } | more


def test_telegram(read, monkeypatch):
    monkeypatch.setattr(limits, "WHOLE_FILE", 10)  # An export is streamed, whatever its size.
    parts = [{"type": "blockquote", "text": "your words"}, "so ", {"type": "bold", "text": "very"}, " true"]
    messages = [
        {"type": "service", "actor": "Ann", "actor_id": "user1", "action": "pin_message", "text": ""},
        telegram("Ann", "user1", parts),
        telegram("Ann", "user1", "Not mine.", forwarded_from=None),
        telegram("Ann", "user2", "another Ann"),
        telegram(None, "user3", "gone"),
    ]
    expected = [("Ann", "so very true"), ("Ann (user2)", "another Ann"), ("user3", "gone")]
    chat = {"name": "Rowers", "messages": messages}
    corpus = read("result.json", json.dumps(chat).encode("utf-16"))
    assert (said(corpus), corpus.column("chat")) == (expected, ["Rowers"] * 3)
    left = {"name": "Old", "messages": [telegram("Ben", "user4", "bye")]}
    corpus = read("result.json", json.dumps({"chats": {"list": [chat]}, "left_chats": {"list": [left]}}))
    assert (said(corpus), corpus.column("chat")[2:]) == ([*expected, ("Ben", "bye")], ["Rowers", "Old"])


def test_an_export_that_was_cut_short_keeps_what_came_before(read):
    corpus = read("a.json", json.dumps({"messages": [telegram("Ann", "user1", "one")] * 2})[:-9])
    assert said(corpus) == [("Ann", "one")] and "Only its first 1" in told(corpus)


def test_messenger_and_instagram(read):
    def message(name, text, **more):
        name, text = (part.encode().decode("latin-1") for part in (name, text))
        return {"sender_name": name, "timestamp_ms": 1621804020000, "content": text} | more

    messages = [
        message("Zoë Lee", "it’s fine 😀"),
        message("Zoë Lee", "Zoë hat einen Anhang gesendet.", share={"link": "https://example.org"}),
        message("Zoë Lee", "Zoë named the group Oars."),
        message("Ben", "Reacted 😮 to your message "),
        message("Ben", "Ben called you.", call_duration=3),
        message("Ben", "You left the oars."),
        message("Facebook user", "who am I"),
    ]
    corpus = read("message_1.json", json.dumps({"participants": [], "messages": messages}))
    assert said(corpus) == [("Zoë Lee", "it’s fine 😀"), ("Ben", "You left the oars."), (None, "who am I")]
    assert corpus.column("date")[0] == "2021-05-23T21:07:00+00:00"


def test_a_slack_export_names_its_users(folder, read):
    def message(text, **more):
        return {"type": "message", "user": "U1", "text": text, "ts": "1621804020.000100"} | more

    day = [
        message("&gt; your words\n<@U2> oars &amp; <https://example.org|rope> in <#C1|boats> :smile:"),
        message("Build passed", bot_id="B1"),
        message("set the topic", subtype="channel_topic"),
    ]
    files = {
        "users.json": json.dumps([{"id": "U1", "real_name": "Ann Lee"}, {"id": "U2", "name": "ben"}]),
        "channels.json": json.dumps([{"name": "boats"}]),
        "boats/2021-05-23.json": json.dumps(day),
        "boats/2021-05-24.json": json.dumps(day[2:]),
    }
    for corpus in (stylome.read(folder(files), questioned=True), read("slack.zip", zipped(files))):
        assert said(corpus) == [("Ann Lee", "@ben oars & rope in #boats 😄")]
        assert corpus.column("chat") == ["boats"]


def test_discord(read):
    def message(kind, text, is_bot=False):
        author = {"id": "1", "name": "ann", "nickname": "Captain", "isBot": is_bot}
        return {"type": kind, "timestamp": "2021-05-23T21:07:00+02:00", "content": text, "author": author}

    messages = [
        message("Reply", "aye\n>>> your\nwords"),
        message("GuildMemberJoin", "Joined the server."),
        message("Default", "Level up!", is_bot=True),
    ]
    corpus = read("a.json", json.dumps({"guild": {}, "channel": {"name": "boats"}, "messages": messages}))
    assert (said(corpus), corpus.column("chat")) == ([("ann", "aye")], ["boats"])
    package = {
        "account/user.json": json.dumps({"username": "ann"}),
        "messages/index.json": "{}",
        "messages/c1/messages.json": json.dumps(
            [{"ID": 1, "Timestamp": "2021-05-23 21:07:00", "Contents": "one"}]
        ),
        "messages/c2/messages.csv": "ID,Timestamp,Contents,Attachments\n2,2021-05-23 21:07:00,two,\n",
    }
    assert said(read("package.zip", zipped(package), questioned=True)) == [("ann", "one"), ("ann", "two")]


def test_signal(read):
    def item(author, text):
        standard = {"text": {"body": text}, "quote": {"text": {"body": "Not mine."}}}
        return {"chatItem": {"chatId": "1", "authorId": author, "dateSent": "1", "standardMessage": standard}}

    backup = lines(
        {"version": "1", "backupTimeMs": "1"},
        {"account": {"givenName": "Ann"}},
        {"recipient": {"id": "1", "self": {}}},
        {"recipient": {"id": "2", "contact": {"profileGivenName": "Ben", "profileFamilyName": "Ray"}}},
        item("1", "one"),
        item("2", "two"),
    )
    assert said(read("main.jsonl", backup)) == [("Ann", "one"), ("Ben Ray", "two")]
    records = [
        {"conversationId": "c", "sent_at": 1, "type": kind, "source": "+1555", "body": kind}
        for kind in ("incoming", "outgoing")
    ]
    assert said(read("b.json", json.dumps(records))) == [
        ("+1555", "incoming"),
        ("Owner of b.json", "outgoing"),
    ]
    log = "[2021-05-23 21:07:00] Ben: \n\n> Not mine.\n\nyes\n(- Me: 👍 -)![a.jpg](./media/a.jpg)  \n"
    assert said(read("chat.md", log)) == [("Ben", "yes")]


@pytest.mark.parametrize("piece", [7, 1 << 20])
def test_a_sent_sms_is_not_the_contacts(folder, monkeypatch, piece):
    monkeypatch.setattr(limits, "MB", max(piece, 20))
    group = (
        '<mms msg_box="1" address="+1~+2" contact_name="Ben, Cat"><parts><part ct="text/plain" text="all"/>'
    )
    backup = (
        '<smses><sms address="+1" type="1" body="hi&#10;&#55357;&#56832;" contact_name="Ben"/>'
        '<sms address="+1" type="2" body="hello" contact_name="Ben"/>'
        '<sms address="+1" type="1" body="Loved “hello”" contact_name="Ben"/>'
        '<sms address="+3" type="1" body="who" contact_name="(Unknown)"/>'
        f'{group}</parts><addrs><addr address="+2" type="151"/>'
        '<addr address="+1" type="137"/></addrs></mms></smses>'
    )
    path = folder({"Ann/sms.xml": backup})
    expected = [("Ben", "hi\n😀"), ("Owner of Ann/sms.xml", "hello"), ("+3", "who"), ("Ben", "all")]
    assert said(stylome.read(path)) == expected
    assert stylome.read(path, authors_from="folders").authors == ["Ben", "Ann", "+3", "Ben"]


def test_an_x_archive(read):
    def script(name, items):
        return f"window.YTD.{name}.part0 = {json.dumps(items)}"

    entities = {
        "media": [{"url": "https://t.co/m"}],
        "urls": [{"url": "https://t.co/u", "expanded_url": "a.org"}],
    }
    tweets = [
        {"full_text": "oars &amp; https://t.co/u https://t.co/m", "entities": entities},
        {"full_text": "RT @ben: not mine"},
    ]
    sent = [{"messageCreate": {"senderId": account, "text": "psst"}} for account in "12"]
    files = {
        "data/account.js": script("account", [{"account": {"username": "ann", "accountId": "1"}}]),
        "data/direct-messages.js": script("direct_messages", [{"dmConversation": {"messages": sent}}]),
        "data/like.js": script("like", [{"like": {"fullText": "not mine"}}]),
        "data/tweets.js": script(
            "tweets",
            [{"tweet": tweet | {"created_at": "Sun May 23 21:07:00 +0000 2021"}} for tweet in tweets],
        ),
    }
    corpus = read("x.zip", zipped(files), questioned=True)
    assert said(corpus) == [("ann", "psst"), ("2", "psst"), ("ann", "oars & a.org")]
    assert corpus.column("date")[-1] == "2021-05-23T21:07:00+00:00"


def test_a_reddit_dump(folder):
    posts = [
        ("ann", "&gt;your words\nwrapped\n\nmine &amp; &gt;!secret!&lt;"),
        ("[deleted]", "who"),
        ("ben", "[removed]"),
    ]
    dump = lines(*({"author": name, "body": text, "subreddit": "rowing"} for name, text in posts))
    assert said(stylome.read(folder({"rowing/a.ndjson": dump}))) == [
        ("ann", "mine & >!secret!<"),
        (None, "who"),
    ]


def test_entities_are_decoded_only_in_a_platforms_table(read):
    rows = "\nann,oars &amp; rope?a=1&copy=2\n"
    assert read("a.csv", "screen_name,text" + rows).texts == ["oars & rope?a=1&copy=2"]
    assert read("a.csv", f"author,text{rows}ann,RT @ben: not mine").texts == ["oars & rope?a=1&copy=2"]
    assert read("a.csv", "author,text" + rows).texts == ["oars &amp; rope?a=1&copy=2"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("messages.html", "<div class=history><div class='message default'>Hello.</div></div>"),
        ("boats.txt", f"{'=' * 62}\nGuild: Rowers\nChannel: boats"),
    ],
)
def test_a_chat_in_a_form_without_authors_is_refused(read, name, content):
    with pytest.raises(StylomeError, match=r"chat in a form.*as JSON"):
        read(name, content)


def test_signal_exports_folder_gives_each_message_once(folder):
    sent = [("Me", "one"), ("Ben", "two"), ("Ben", "Incoming call"), ("No-Sender", "three")]
    page = '<div class="page"><div class="msg me"><span class="sender">Me</span><p>one</p></div></div>'
    records = (
        {"date": "2021-05-23T21:07:00", "sender": name, "body": f"{text}  ", "quote": "> no", "sticker": ""}
        for name, text in sent
    )
    files = {
        "Ben/chat.md": "".join(f"[2021-05-23 21:07:00] {name}: {text}  \n" for name, text in sent),
        "Ben/data.json": lines(*records),
        "Ben/index.html": page,
        "Ben/media/a.txt": "Whose?",
        "style.css": "p {}",
    }
    path = folder(files)
    for source in (path, path / "Ben", path / "Ben/data.json"):
        assert said(stylome.read(source, questioned=True)) == [("Me", "one"), ("Ben", "two"), (None, "three")]
    with pytest.raises(StylomeError, match="a Signal chat"):
        stylome.read(path / "Ben/index.html")


def test_a_signal_contact_is_one_author_with_or_without_a_number(read):
    record = {"conversationId": "c", "sent_at": 1, "type": "incoming", "body": "hi"}
    senders = [{"sourceServiceId": "u"}, {"sourceUuid": "u", "source": "+1"}, {"source": "+1"}]
    assert read("a.json", json.dumps([record | sender for sender in senders])).authors == ["+1"] * 3


@pytest.mark.parametrize(
    "odd", [b"&#27;", b"&#0;", b"&#55357;", b"&#xDE00;", b"&#9999999;", b"\x1b", b"\x92"]
)
def test_an_odd_character_in_an_sms_costs_only_itself(read, monkeypatch, odd):
    monkeypatch.setattr(limits, "MB", 30)
    backup = "<?xml version='1.0' encoding='UTF-8'?><smses><sms address='+1' type='1' body='{}'/></smses>"
    corpus = read("a.xml", backup.format("é &#xD83D;&#xDE00;&#60;&amp;#0; @.").encode().replace(b"@", odd))
    assert corpus.texts == ["é 😀<&#0; \ufffd."] and "could not be decoded" in told(corpus)


@pytest.mark.parametrize(
    ("stamp", "mark", "left"),
    [
        ("23/05/2021 21:07 -", "<Se editó este mensaje.>", ""),
        ("23/05/2021 21:07 -", "<此消息已编辑>", ""),
        ("[23/05/2021 21:07:00]", "\u200e<Ujumbe huu umehaririwa>", ""),
        ("23/05/2021 21:07 -", "<my credit card>", " <my credit card>"),
    ],
)
def test_the_mark_of_an_edited_message_goes(read, stamp, mark, left):
    assert read("a.txt", f"{stamp} Ann: hola {mark}\n").texts == [f"hola{left}"]


def test_reddits_gifs_and_emotes_go(read):
    row = {"author": "ann", "subreddit": "oars", "body": "![gif](giphy|a1)\n\nso ![img](emote|t5_1|2) true"}
    assert read("a.jsonl", lines(row)).texts == ["so true"]
