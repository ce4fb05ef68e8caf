"""The writer that a request names: a model in this process, or one on a server."""

from citewell.core.errors import ModelError, WriterError
from citewell.core.models import catalog
from citewell.core.models.loader import Loader
from citewell.core.models.protocols import Writer
from citewell.core.progress import Progress
from citewell.core.records.questions import Request
from citewell.core.system import paths, servers


def check_consent(request: Request) -> None:
    """Refuses a server that the person hasn't agreed to, or whose key is missing. No network."""
    url, model = request.writer or "", request.writer_model
    if not servers.is_server(url):
        return
    servers.require_allowed(paths.home(), url)
    if model and servers.is_cloud_name(model):
        servers.require_forwarding_allowed(paths.home(), url, model, model)
    servers.api_key(request.writer_key_env)


def chosen(request: Request, loader: Loader, progress: Progress) -> Writer:
    if request.writer and servers.is_server(request.writer):
        from citewell.core.models.server_client import Server
        from citewell.core.models.server_writer import ServerWriter

        check_consent(request)
        return ServerWriter(Server(request.writer, request.writer_key_env), request.writer_model)
    try:
        return loader.writer(catalog.find_writer(request.writer), progress)
    except ModelError as error:
        raise WriterError(str(error)) from error
