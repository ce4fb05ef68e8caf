from tests.core.text.reading import chunks_of, lines_of
from tests.fakes.files import write


def test_wrapped_lines_are_joined_and_other_breaks_kept(tmp_path):
    text = (
        "The lease ends on the last day of March, and\nthe tenant must then leave.\n\n"
        "Ann Roe\n4 Mill Lane\n\n- keys\n- \x1b[32mmeter\x1b[0m\n"
    )
    assert lines_of(write(tmp_path / "a.txt", text)) == [
        "The lease ends on the last day of March, and the tenant must then leave.",
        *("Ann Roe", "4 Mill Lane", "- keys", "- meter"),
    ]


def test_an_underlined_line_is_a_heading(tmp_path):
    (chunk,) = chunks_of(write(tmp_path / "a.txt", "Lease\n=====\nOne year.\n"))
    assert (chunk.title, chunk.text) == ("Lease", "Lease\nOne year.")


def test_commands_and_code_keep_their_lines(tmp_path):
    code = ["make the whole of the project from nothing", "make the tests and then run them all"]
    text = "```sh\n{0}\n{1}\n```\nOr::\n\n  {0}\n  {1}\n\n* done".format(*code)
    assert lines_of(write(tmp_path / "a.rst", text)) == [*code, "Or::", *code, "- done"]
