"""Queries that are turned into SQL once, for the code that every page or socket runs.

Django takes far longer to build a small query than the database takes to answer it.
"""

from collections import namedtuple
from collections.abc import Callable, Collection
from datetime import datetime
from functools import cache
from inspect import signature
from typing import Any, Generic, TypeVar

from django.db import DEFAULT_DB_ALIAS, connection
from django.db.models import Expression, Field, QuerySet
from django.db.models.query import ModelIterable, ValuesListIterable

from games import registry

Row = TypeVar("Row")
Argument = int | str | datetime | Collection[int | str] | None


class Parameter(Expression):
    """Stands for an argument in a prepared query. As in SQL, None is equal to nothing."""

    def __init__(self, position: int, convert: Callable[[Any], Any] | None = None) -> None:
        super().__init__(output_field=Field())
        self.position, self._convert = position, convert

    def as_sql(self, compiler: object, connection: object) -> tuple[str, list[Any]]:
        return "%s", [self]

    def value_in(self, arguments: tuple[Argument, ...]) -> Any:
        return (self._convert or connection.ops.adapt_unknown_value)(arguments[self.position])


class PreparedQuery(Generic[Row]):
    """Decorates a function that makes a queryset from parameters. Calls then return its rows.

    The function runs only once, so it must get the time, and anything else that changes, as a
    parameter, and cannot test a parameter with `if`. A collection goes to `among`, not to `__in`.
    The rows are models, which may have annotations, or named tuples from a plain `values_list`.
    """

    def __init__(self, build: Callable[..., QuerySet[Any, Row]]) -> None:
        self.build = build

    def __call__(self, *arguments: Argument) -> list[Row]:
        return _compiled(self.build, *registry.installed()).rows(arguments)

    def first(self, *arguments: Argument) -> Row | None:
        return next(iter(self(*arguments)), None)


class CompiledQuery:
    def __init__(self, build: Callable[..., QuerySet[Any, Any]]) -> None:
        queryset = build(*map(Parameter, range(len(signature(build).parameters))))
        assert not queryset.query.select_related, "A prepared query makes models of one kind."
        assert queryset._iterable_class in (ModelIterable, ValuesListIterable), "Use `values_list`."
        self._model = queryset.model
        self._compiler = queryset.query.get_compiler(DEFAULT_DB_ALIAS, elide_empty=False)
        self.sql, self.values = self._compiler.as_sql()
        select: Any = self._compiler.select
        self._converters = self._compiler.get_converters([column for column, _, _ in select])
        self._fields = [column.target.attname for column, _, alias in select if not alias]
        self._aliases = [alias for _, _, alias in select if alias]
        named: Any = namedtuple("named", self._aliases)  # type: ignore[misc]
        self._make_row = self._instance if queryset.query.default_cols else named._make

    def rows(self, arguments: tuple[Argument, ...]) -> list[Any]:
        values = [v.value_in(arguments) if isinstance(v, Parameter) else v for v in self.values]
        with connection.cursor() as cursor:
            cursor.execute(self.sql, values)
            rows = self._compiler.apply_converters(cursor.fetchall(), self._converters)
        return list(map(self._make_row, rows))

    def _instance(self, row: Any) -> Any:
        count = len(self._fields)
        instance = self._model.from_db(DEFAULT_DB_ALIAS, self._fields, row[:count])
        vars(instance).update(zip(self._aliases, row[count:], strict=True))
        return instance


@cache
def _compiled(build: Callable[..., QuerySet[Any, Any]], *games: str) -> CompiledQuery:
    """The games are part of the cache's key, as `Room.objects.playable` writes them into SQL."""
    return CompiledQuery(build)
