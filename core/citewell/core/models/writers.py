"""The writer that a request names: a model in this process, or one on a server."""

from citewell.core.errors import ModelError, RequestError, WriterError
from citewell.core.models import catalog
from citewell.core.models.loader import Loader
from citewell.core.models.protocols import Writer
from citewell.core.progress import Progress
from citewell.core.records.questions import Request
from citewell.core.system import paths, servers


def check_consent(request: Request) -> None:
    url = request.writer or ""
    if not servers.is_allowed(paths.home(), url):
        raise RequestError(
            f"{servers.origin(url)} is another computer, and would be sent your questions and "
            "passages of your documents. To agree, once, add --allow-remote-writer, or choose it "
            "as the writer in the window."
        )


def chosen(request: Request, loader: Loader, progress: Progress) -> Writer:
    if request.writer and servers.is_server(request.writer):
        from citewell.core.models.server_writer import ServerWriter

        check_consent(request)
        return ServerWriter(request.writer, request.writer_model)
    try:
        return loader.writer(catalog.find_writer(request.writer), progress)
    except ModelError as error:
        raise WriterError(str(error)) from error
