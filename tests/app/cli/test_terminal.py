from citewell.app.cli.terminal import Bar
from citewell.core.progress import Notice


def test_a_notice_is_printed_once_even_where_no_progress_is_shown(capsys):
    with Bar() as bar:
        for stage in (Notice("It needs 9 GB."), "Loading", Notice("It needs 9 GB.")):
            bar.report(stage)
    assert capsys.readouterr().err == "It needs 9 GB.\n"
