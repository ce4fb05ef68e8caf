import struct
from email.message import EmailMessage

import pytest

from citewell.core.errors import UnreadableFileError
from tests.core.text.reading import lines_of, notices_of, texts_of
from tests.fakes.compound_files import write_compound
from tests.fakes.files import write

START = "DTSTART:20250318T143000"


def calendar(*events, head=""):
    body = "".join(f"BEGIN:VEVENT\nSUMMARY:Review\n{each}\nEND:VEVENT\n" for each in events)
    return f"BEGIN:VCALENDAR\n{head}{body}END:VCALENDAR\n"


@pytest.mark.parametrize(
    ("event", "line"),
    [
        (f"{START}\nDURATION:PT90M", "When: Tuesday 18 March 2025, 14:30 to 16:00"),
        (f"{START}  ", "When: Tuesday 18 March 2025, 14:30"),
        (f"{START}Z", "When: Tuesday 18 March 2025, 14:30 (UTC)"),
        (
            "DTSTART;TZID=W. Europe Standard Time:20250318T143000",
            "When: Tuesday 18 March 2025, 14:30 (Europe/Berlin)",
        ),
        ("DTSTART;VALUE=DATE:20250318\nDTEND;VALUE=DATE:20250319", "When: Tuesday 18 March 2025"),
        (
            "DTSTART:20250318\nDTEND:20250321",
            "When: Tuesday 18 March 2025 to Thursday 20 March 2025",
        ),
        (
            "RRULE:FREQ=WEEKLY;INTERVAL=2;BYDAY=TU,TH;UNTIL=20250601",
            "Repeats: every 2 weeks on Tuesday, Thursday until 1 June 2025",
        ),
        (
            "RRULE:FREQ=MONTHLY;BYDAY=-1FR;COUNT=6",
            "Repeats: every month on the last Friday (6 times in all)",
        ),
        ("RRULE:FREQ=MONTHLY;BYDAY=TU;BYSETPOS=2", "Repeats: every month on the 2nd Tuesday"),
        ("RRULE:FREQ=YEARLY;BYWEEKNO=20", "Repeats: every year (BYWEEKNO=20)"),
        (
            "EXDATE;VALUE=DATE:20250325,20250401",
            "Except: Tuesday 25 March 2025; Tuesday 1 April 2025",
        ),
        (f"{START}\nRECURRENCE-ID:20250317T143000", "Instead of: Monday 17 March 2025, 14:30"),
        ("STATUS:CANCELLED", "Review (cancelled)"),
        ("LOCATION:Larch Room\\, seco\n nd floor", "Where: Larch Room, second floor"),
        (
            "ATTENDEE;CN=Ann;PARTSTAT=DECLINED:mailto:a@x.org\nATTENDEE:MAILTO:t@x.org",
            "Invited: Ann (declined), t@x.org",
        ),
        ("DESCRIPTION:Bring <b>figures</b>.", "Bring figures."),
    ],
)
def test_an_event_is_told_in_words(tmp_path, event, line):
    assert line in lines_of(write(tmp_path / "a.ics", calendar(event)))


def test_times_are_in_the_zone_of_the_calendar_and_each_event_stands_alone(tmp_path):
    text = calendar("DTSTART:20250701T233000Z", START, head="X-WR-TIMEZONE:Europe/London\n")
    assert texts_of(write(tmp_path / "a.ics", text)) == [
        "Review\nWhen: Wednesday 2 July 2025, 00:30 (Europe/London)",
        "Review\nWhen: Tuesday 18 March 2025, 14:30",
    ]


def test_a_malformed_date_is_reported_and_a_file_that_is_cut_short_fails(tmp_path):
    path = write(tmp_path / "a.ics", calendar("DTSTART:soon\nLOCATION:Hall"))
    assert lines_of(path) == ["Review", "Where: Hall"]
    assert "DTSTART is malformed" in notices_of(path)[0]
    with pytest.raises(UnreadableFileError, match="damaged"):
        lines_of(write(path, calendar(START)[:-20]))


def test_an_invitation_in_a_message_is_read_once(tmp_path):
    mail, text = EmailMessage(), calendar(f"{START}\nLOCATION:Café", head="METHOD:CANCEL\n")
    mail.set_content("Sorry.")
    mail.add_alternative(text, subtype="calendar")
    mail.add_attachment(text.encode(), "application", "ics", filename="invite.ics")
    assert lines_of(write(tmp_path / "a.eml", bytes(mail))) == [
        *("Sorry.", "Invitation", "Review (cancelled)", "Status: cancelled"),
        *("When: Tuesday 18 March 2025, 14:30", "Where: Café"),
    ]


def test_a_meeting_in_an_outlook_message_gives_its_time_and_place(tmp_path):
    texts = {0x001A: "IPM.Schedule.Meeting.Request", 0x0037: "Review", 0x8001: "Larch Room"}
    streams = {f"__substg1.0_{n:04X}001F": text.encode("utf-16-le") for n, text in texts.items()}
    ticks = (1_742_308_200 + 11_644_473_600) * 10**7
    streams["__properties_version1.0"] = bytes(32) + struct.pack("<HH4xQ", 0x40, 0x8000, ticks)
    names = struct.pack("<IHHIHH", 0x820D, 6, 0, 0x8208, 6, 1)
    streams["__nameid_version1.0/__substg1.0_00030102"] = names
    assert lines_of(write_compound(tmp_path / "a.msg", streams))[-2:] == [
        *("When: Tuesday 18 March 2025, 14:30 (UTC)", "Where: Larch Room")
    ]
