from email.message import EmailMessage

from tests.core.text.reading import chunks_of, lines_of, notices_of
from tests.fakes.files import write, write_pdf


def message(subject="Café lease", body="See attached."):
    mail = EmailMessage()
    mail["Subject"], mail["From"] = subject, "ann@example.com"
    mail.set_content(body)
    return mail


def attach(mail, name, content):
    mail.add_attachment(content, "application", "octet-stream", filename=name)


def test_only_the_richest_alternative_is_read(tmp_path):
    mail = message(body="View this in a browser.")
    mail.add_alternative("<p>Rent is <b>950</b>.</p>", subtype="html")
    (chunk,) = chunks_of(write(tmp_path / "a.eml", bytes(mail)))
    assert chunk.title == "Café lease"
    assert chunk.text == "Subject: Café lease\nFrom: ann@example.com\nRent is 950."


def test_an_attachment_is_read_under_its_name(tmp_path):
    mail = message()
    attach(mail, "lease.pdf", write_pdf(tmp_path / "lease.pdf", ["It ends in March."]).read_bytes())
    last = chunks_of(write(tmp_path / "a.eml", bytes(mail)))[-1]
    assert last.text == "Attachment: lease.pdf\nIt ends in March."
    assert (last.title, last.headings) == ("Café lease", ("Attachment: lease.pdf",))
    assert (last.page, last.boxes) == (None, ())


def test_a_bad_attachment_is_reported_and_the_rest_are_read(tmp_path):
    mail = message()
    for name in ("broken.pdf", "song.mp3", "old.doc", "note.txt"):
        attach(mail, name, b"Some text.")
    path = write(tmp_path / "a.eml", bytes(mail))
    assert lines_of(path)[-1] == "Some text."
    assert [notice.split()[2] for notice in notices_of(path)] == [
        "broken.pdf",
        "song.mp3",
        "old.doc",
    ]


def test_forwarded_messages_are_read_down_to_the_limit(tmp_path):
    mail = message(body="Level 12.")
    for level in reversed(range(12)):
        inner, mail = mail, message(body=f"Level {level}.")
        mail.add_attachment(inner)
    path = write(tmp_path / "a.eml", bytes(mail))
    assert [line for line in lines_of(path) if line.startswith("Level")][-1] == "Level 10."
    assert "nested more than 10 deep" in notices_of(path)[0]


def test_one_bad_header_costs_nothing_else(tmp_path):
    mail = (
        "To: ann@example.com, tom@\nDate: soon\nSubject: The keys to\nthe mill\n"
        "Content-Transfer-Encoding: base64\n\nQXQgdGhlIGJha2VyeS4=\n"
    )
    assert lines_of(write(tmp_path / "a.eml", mail)) == [
        *("Subject: The keys to the mill", "To: ann@example.com, tom@", "Date: soon"),
        "At the bakery.",
    ]


def test_a_message_whose_parts_have_no_boundary_is_read_as_text(tmp_path):
    path = write(tmp_path / "a.eml", "Content-Type: multipart/mixed\n\nAt the bakery.")
    assert lines_of(path) == ["At the bakery."]
