import json

import pytest

from tests.core.text.reading import lines_of, notices_of
from tests.fakes.files import write


@pytest.mark.parametrize(
    ("opening", "when"),
    [
        ("23/05/2025, 18:10 - ", "23 May 2025, 18:10"),
        ("5/23/25, 6:10\u202fPM - ", "23 May 2025, 6:10 PM"),
        ("\u200e[23.05.25, 18:10:07] ", "23 May 2025, 18:10"),
        ("23/05/2025,\xa0 18:10\xa0-\xa0", "23 May 2025, 18:10"),
        ("2025-05-03, 18:10 - ", "3 May 2025, 18:10"),
        ("03/05/2025, 18:10 - ", "03/05/2025, 18:10"),
    ],
)
def test_each_message_of_a_text_export_has_its_writer_and_its_time(tmp_path, opening, when):
    messages = ["Ann added Tom", "Ann: Bring ~two~ three:\ncups", "Tom: <Media omitted>", "Tom: OK"]
    path = write(tmp_path / "a.txt", "\n".join(opening + each for each in messages))
    assert lines_of(path) == [
        *(
            f"({when}) Ann added Tom",
            f"Ann said: “Bring three: cups” ({when})",
            f"Tom said: “OK” ({when})",
        )
    ]
    assert any("the month first" in each for each in notices_of(path)) == ("/" in when)


def test_the_order_of_the_messages_tells_the_day_from_the_month(tmp_path):
    path = write(tmp_path / "a.txt", "09/05/2025, 18:10 - Ann: Hi\n02/06/2025, 08:00 - Tom: Bye")
    assert lines_of(path) == [
        "Ann said: “Hi” (9 May 2025, 18:10)",
        "Tom said: “Bye” (2 June 2025, 08:00)",
    ]


def test_the_log_of_a_program_is_not_a_chat(tmp_path):
    lines = ["2025-05-03 18:10:01 - INFO: started", "2025-05-03 18:10:02 - ERROR: stopped"]
    assert lines_of(write(tmp_path / "a.txt", "\n".join(lines))) == lines


TIME, WORDS = "2025-03-03T11:06:40+00:00", "The café opens at 9."
STRUCK = ["The café opens at ", {"type": "strikethrough", "text": "8"}, "9."]
EXPORTS = {
    "slack": [
        {
            "type": "message",
            "ts": "1741000000.01",
            "text": WORDS,
            "user_profile": {"real_name": "Ann"},
        }
    ],
    "telegram": {
        "messages": [
            {"type": "message", "date": TIME, "from": "Ann", "from_id": "1", "text": STRUCK}
        ]
    },
    "discord": {
        "messages": [
            {
                "type": "Default",
                "timestamp": TIME,
                "content": WORDS,
                "author": {"name": "Ann"},
                "mentions": [],
            }
        ]
    },
    "messenger": {
        "messages": [
            {
                "sender_name": "Ann",
                "timestamp_ms": 1741000000000,
                "content": WORDS.encode().decode("latin-1"),
            }
        ]
    },
    "teams": {
        "value": [
            {
                "messageType": "message",
                "createdDateTime": TIME,
                "from": {"user": {"displayName": "Ann"}},
                "body": {"contentType": "html", "content": f"<p>{WORDS}</p>"},
            }
        ]
    },
}


@pytest.mark.parametrize("app", EXPORTS)
def test_each_message_of_a_json_export_has_its_writer_and_its_time(tmp_path, app):
    path = write(tmp_path / "a.json", json.dumps(EXPORTS[app]))
    assert lines_of(path) == [f"Ann said: “{WORDS}” (3 March 2025, 11:06 UTC)"]


def test_people_in_slack_are_named_from_the_list_beside_the_channels(tmp_path):
    write(
        tmp_path / "users.json", '[{"id": "U1", "real_name": "Ann"}, {"id": "U2", "name": "tom"}]'
    )
    message = {"type": "message", "ts": "0", "user": "U1", "text": "<@U2> see <https://a.org|this>"}
    (tmp_path / "general").mkdir()
    path = write(tmp_path / "general" / "a.json", json.dumps([message]))
    assert lines_of(path) == [
        "Ann said: “@tom see this (https://a.org)” (1 January 1970, 00:00 UTC)"
    ]
