from datetime import UTC, datetime

import pytest
from msgforge import Message

from tests.core.text.reading import chunks_of, lines_of


@pytest.mark.parametrize(
    "body", [{"text_body": "It is £950."}, {"html_body": "<p>It is £<s>800</s>950.</p>"}]
)
def test_a_message_gives_its_sender_date_text_and_attachments(tmp_path, body):
    sent = datetime(2026, 2, 2, 9, 12, tzinfo=UTC)
    ann, tom = ("ann@example.com", "Ann Roe"), ("tom@example.com", "Tom Fay")
    message = Message("Café rent", sender=ann, to=[tom], sent=sent, **body)
    message.attach_bytes("lease.txt", b"It ends in March.").save(tmp_path / "a.msg")
    assert lines_of(tmp_path / "a.msg") == [
        *("Subject: Café rent", "From: Ann Roe <ann@example.com>", "To: Tom Fay"),
        *("Date: Mon, 02 Feb 2026 09:12:00 +0000", "It is £950."),
        *("Attachment: lease.txt", "It ends in March."),
    ]
    assert {chunk.title for chunk in chunks_of(tmp_path / "a.msg")} == {"Café rent"}
