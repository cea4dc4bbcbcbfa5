"""Writes mail and tables with Python's own modules into a folder, and prints what they read back from them."""

import csv
import email.policy
import hashlib
import json
import mailbox
import sys
from email.message import EmailMessage
from pathlib import Path

folder = Path(sys.argv[1])


def letter(number, encoding):
    message = EmailMessage()
    message["Message-ID"] = f"<m{number}@example.org>"
    message["From"] = "Zoë Müller <zoe@example.org>"
    message["Subject"] = f"Grüße, die {number}. " + "sehr lang " * 12 + "Ende"
    charset = "iso-8859-1" if encoding == "quoted-printable" else "utf-8"
    message.set_content("Schön.\nFrom here on it is new.\n", cte=encoding, charset=charset)
    if number % 2:
        message.add_attachment(bytes(range(256)), maintype="application", subtype="pdf", filename="Pläne.pdf")
    return message


def facts(stored, flags):
    message = email.message_from_bytes(stored, policy=email.policy.default)
    return {
        "id": message["Message-ID"].strip("<>"),
        "headers": {"from": str(message["From"]), "subject": str(message["Subject"])},
        "flags": {"seen": flags[0], "flagged": flags[1]},
        "text": message.get_body().get_content().rstrip(),
        "attachments": [
            {"name": part.get_filename(), "sha256": hashlib.sha256(part.get_content()).hexdigest()}
            for part in message.iter_attachments()
        ],
    }


box, maildir = mailbox.mbox(folder / "Inbox"), mailbox.Maildir(folder / "Maildir")
for number, (encoding, flags) in enumerate([("8bit", ""), ("base64", "R"), ("quoted-printable", "RF"), ("8bit", "RD")]):
    message = mailbox.mboxMessage(letter(number, encoding).as_bytes())
    message.set_flags(flags + ("O" if flags else ""))
    box.add(message)
    maildir.add(mailbox.MaildirMessage(message))
box.flush()
(folder / "one.eml").write_bytes(letter(1, "base64").as_bytes(policy=email.policy.SMTP))

ROWS = [["Name", "Note", "Price"], ['Nut "M4"', "a,b;c\td", "1.10"], ["Zoë", "two\nlines", ""], ["", "", "007"]]
tables = {}
for index, (delimiter, quoting) in enumerate((d, q) for d in ",;\t" for q in (csv.QUOTE_MINIMAL, csv.QUOTE_ALL)):
    path = folder / f"{index}.csv"
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, delimiter=delimiter, quoting=quoting).writerows(ROWS)
    with path.open(newline="", encoding="utf-8") as file:
        tables[path.name] = list(csv.reader(file, delimiter=delimiter))

mail = {
    "Inbox": [
        # Python escapes this line in an mbox, and does not undo that.
        facts(box.get_bytes(key).replace(b"\n>From", b"\nFrom"), [flag in message.get_flags() for flag in "RF"])
        for key, message in box.items()
        if "D" not in message.get_flags()
    ],
    "Maildir": [
        facts(maildir.get_bytes(key), [flag in message.get_flags() for flag in "SF"])
        for key, message in maildir.items()
        if "T" not in message.get_flags()
    ],
    "one.eml": [facts((folder / "one.eml").read_bytes().replace(b"\r\n", b"\n"), [False, False])],
}
print(json.dumps({"mail": mail, "tables": tables}))
