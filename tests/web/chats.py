"""Exports of chats, as {name: bytes}."""

import io
import json
import zipfile

from writers import text_by


def messages(*senders, seed=0, each=12):
    return [
        (sender, " ".join(text_by(sender.split()[0], seed + number, 40).split()))
        for number in range(each)
        for sender in senders
    ]


def whatsapp(said):
    lines = (f"25/03/2024, 10:{at:02} - {sender}: {text}\n" for at, (sender, text) in enumerate(said))
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as packed:
        packed.writestr("WhatsApp Chat with Club.txt", "".join(lines))
        packed.writestr("IMG-20240325-WA0001.jpg", b"\xff\xd8\xff")
    return {"WhatsApp Chat with Club.zip": archive.getvalue()}


def telegram(said):
    common = {"type": "message", "date": "2024-04-01T10:00:00"}
    posts = [
        common | {"id": at, "from": sender, "from_id": f"user{len(sender)}", "text": text}
        for at, (sender, text) in enumerate(said)
    ]
    chat = {"name": "Club", "type": "private_group", "id": 1, "messages": posts}
    return {"result.json": json.dumps(chat).encode()}
