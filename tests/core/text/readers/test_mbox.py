import gzip
import mailbox
from contextlib import closing
from email.message import EmailMessage

import pytest

from tests.core.text.reading import chunks_of, lines_of
from tests.fakes.files import write

ASKED = "Is the rent 900 or 950 pounds a month?\n\nFrom May the gate will be locked at night.\n"


def message(sender, subject, body, subtype="plain", **headers):
    mail = EmailMessage()
    mail["From"], mail["Subject"] = f"{sender} <{sender.lower()}@example.com>", subject
    mail["Date"], mail["Message-ID"] = "Mon, 02 Feb 2026 09:12:00 +0000", f"<{sender}@example.com>"
    for name, value in headers.items():
        mail[name.replace("_", "-")] = value
    mail.set_content(body, subtype)
    return mail


def write_mbox(path, *messages):
    with closing(mailbox.mbox(path)) as box:
        for each in messages:
            box.add(each)
    return path


def bodies(path):
    headers = ("Message from", "Subject:", "From: ", "Date:")
    return [line for line in lines_of(path) if not line.startswith(headers)]


def test_each_message_has_its_own_subject_sender_date_and_attachments(tmp_path):
    first = message("Ann", "Rent", ASKED)
    first.add_attachment("It ends in March next year.", filename="lease.txt")
    found = chunks_of(write_mbox(tmp_path / "a.mbox", first, message("Tom", "Keys", "Lost.")))
    ann, tom = (f"Message from {name}, 2 February 2026" for name in ("Ann", "Tom"))
    assert [(chunk.title, chunk.headings, chunk.text.split("\n")[-1]) for chunk in found] == [
        ("Rent", (ann,), "From May the gate will be locked at night."),
        ("Rent", (ann, "Attachment: lease.txt"), "It ends in March next year."),
        ("Keys", (tom,), "Lost."),
    ]


@pytest.mark.parametrize("newest_first", [False, True])
@pytest.mark.parametrize(
    ("reply", "subtype"),
    [
        ("On 2 Feb, Ann wrote:\n> Is the rent 900 or\n> 950 pounds a month?\n\n950\n", "plain"),
        (f"950<p>On 2 Feb, Ann wrote:</p><blockquote>{ASKED}</blockquote>", "html"),
        (f"950\n\n-----Original Message-----\nFrom: Ann\nSent: Monday\n\n{ASKED}", "plain"),
    ],
    ids=["marked", "web mail", "Outlook"],
)
def test_what_a_reply_quotes_is_read_once(tmp_path, reply, subtype, newest_first):
    answer = message("Tom", "Re: Rent", reply, subtype, In_Reply_To="<Ann@example.com>")
    mails = [message("Ann", "Rent", ASKED), answer][:: -1 if newest_first else 1]
    assert sorted(bodies(write_mbox(tmp_path / "a.mbox", *mails))) == sorted(
        [*filter(None, ASKED.split("\n")), "950"]
    )


def test_a_quotation_that_the_archive_lacks_is_kept(tmp_path):
    answer = message("Tom", "Re: Rent", "> Is the rent 900 or 950\n> The deposit is 400.\n\nYes.")
    path = write_mbox(tmp_path / "a.mbox", message("Ann", "Rent", ASKED), answer)
    assert bodies(path)[2:] == ["> The deposit is 400.", "Yes."]


MAILMAN = """From ann at example.org  Tue Mar  3 09:12:44 2026
From: ann at example.org (Ann Tresk)
Subject: Loan

It costs 8 pounds.
From now on at noon it is free.
-------------- next part --------------
An HTML attachment was scrubbed...
URL: <http://lists.example.org/a.html>

From col en example.org  Wed Mar  4 18:30:02 2026
From: col en example.org (Col Marr)

Thanks.
"""


@pytest.mark.parametrize("name", ["a.mbox", "2026-March.txt", "2026-March.txt.gz"])
def test_a_mailman_archive_is_read_under_any_of_its_names(tmp_path, name):
    data = gzip.compress(MAILMAN.encode()) if name.endswith("gz") else MAILMAN
    assert lines_of(write(tmp_path / name, data)) == [
        *("Message from Ann Tresk", "Subject: Loan", "From: Ann Tresk <ann@example.org>"),
        *("It costs 8 pounds.", "From now on at noon it is free."),
        *("Message from Col Marr", "From: Col Marr <col@example.org>", "Thanks."),
    ]
