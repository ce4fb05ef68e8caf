import pytest

from tests.core.text.reading import lines_of, texts_of
from tests.fakes.files import write

VTT = """WEBVTT - a call

NOTE made by a program

intro/1-0
00:02.000 --> 00:06.500 align:start
<v Ann Roe>Is 5 &lt; 6?</v>
<v.loud Tom>Yes. The count is <i>moving</i></v>

NOTE check this

intro/2-0
01:00:07.000 --> 01:00:10.000
<v Tom>The price is</v>

01:00:10.000 --> 01:00:13.000
<s>200</s> 240
"""
SRT = (
    "1\n00:00:01,000 --> 00:00:02,000\nAnn Roe: The price is\n240\n\n"
    "2\n00:00:02,000 --> 00:00:03,000\n{\\an8}pounds, and the point is: pay.\n\n"
    "3\n00:00:03,000 --> 00:00:04,000\n- Really?\n- Yes, at\n-5 degrees.\n"
)


@pytest.mark.parametrize("space", [" ", "\xa0"])
def test_cues_are_joined_into_what_each_speaker_said(tmp_path, space):
    assert lines_of(write(tmp_path / "a.vtt", VTT.replace(" ", space))) == [
        "Ann Roe said: “Is 5 < 6?” (0:00:02)",
        "Tom said: “Yes. The count is moving” (0:00:02)",
        "Tom said: “The price is 240” (1:00:07)",
    ]


@pytest.mark.parametrize(
    "saved",
    [
        SRT,
        SRT.replace("\n", "\r\n").encode("utf-16"),
        SRT.replace("\n\n", "\n"),
        SRT.replace("\n", "\n\n"),
        SRT.replace("\n", " \n").replace(",000", ".0"),
    ],
)
def test_subtitles_read_the_same_however_they_were_saved(tmp_path, saved):
    assert lines_of(write(tmp_path / "a.srt", saved)) == [
        "Ann Roe said: “The price is 240 pounds, and the point is: pay.” (0:00:01)",
        "(0:00:03) Really?",
        "(0:00:03) Yes, at -5 degrees.",
    ]


def test_a_figure_that_ends_a_cue_is_not_taken_for_the_number_of_the_next(tmp_path):
    cues = "0:00:01.000,0:00:02.000\nIt costs\n\n0:00:02.000,0:00:03.000\n240\n\n"
    cues += "0:00:03.000,0:00:04.000\npounds.\n"
    assert lines_of(write(tmp_path / "a.sbv", cues)) == ["(0:00:01) It costs 240 pounds."]


def test_automatic_captions_give_each_line_once(tmp_path):
    texts = [" \nwe<00:00:01.500><c> open</c>", "we open\n ", "we open\nat<00:00:03.5><c> nine</c>"]
    cues = "".join(f"\n00:0{n}.000 --> 00:0{n + 1}.000\n{text}\n" for n, text in enumerate(texts))
    assert lines_of(write(tmp_path / "a.vtt", f"WEBVTT\n{cues}")) == ["(0:00:00) we open at nine"]


def test_every_passage_of_a_long_speech_names_its_speaker(tmp_path):
    cue = "\n00:{0:02}.000 --> 00:{0:02}.900\n<v Ann>We will count the stock in aisle {0} today.\n"
    texts = texts_of(write(tmp_path / "a.vtt", "WEBVTT\n" + "".join(map(cue.format, range(59)))))
    assert len(texts) > 5
    assert all(text.startswith("Ann said: ") for text in texts)
