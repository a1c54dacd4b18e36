"""The database backend. Django finds it by the names of this module and of its class."""

import sqlite3
from types import TracebackType
from typing import Any

from django.db.backends.sqlite3 import base
from django.db.utils import DatabaseErrorWrapper
from django.utils.functional import cached_property

from lobby.sqlite.database_file import DatabaseFile, DatabaseFileError, file_at, sqlite_uri


class ErrorWrapper(DatabaseErrorWrapper):
    """Replaces an error that the file has caused with one that names the cause and the cure."""

    wrapper: "DatabaseWrapper"

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        if isinstance(error, sqlite3.Error) and (problem := self.wrapper.file.explain(error)):
            raise DatabaseFileError(problem) from error
        super().__exit__(kind, error, traceback)


class DatabaseWrapper(base.DatabaseWrapper):
    @property
    def file(self) -> DatabaseFile:
        return file_at(self.settings_dict["NAME"])

    @cached_property
    def wrap_database_errors(self) -> ErrorWrapper:
        return ErrorWrapper(self)

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        self.file.prepare()
        address = sqlite_uri(conn_params["database"], "rw")  # This never creates a file.
        return super().get_new_connection({**conn_params, "database": address})

    def close_if_unusable_or_obsolete(self) -> None:
        """Django calls this around each request. Only a new connection meets a changed file."""
        super().close_if_unusable_or_obsolete()
        if self.connection is not None and self.file.problem():
            self.close()

    def create_cursor(self, name: str | None = None) -> Any:
        if self.file.lost:  # An open connection would go on writing to a file that is gone.
            raise DatabaseFileError(self.file.lost)
        return super().create_cursor(name)

    def commit(self) -> None:
        super().commit()
        self.file.checkpoint_if_due()
