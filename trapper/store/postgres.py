"""The index in PostgreSQL, in a schema named for the store, and locks that span machines."""

import re
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from threading import RLock
from time import monotonic, sleep
from typing import Any, cast

import psycopg
from psycopg import errors
from psycopg.abc import PQGen
from psycopg.conninfo import conninfo_to_dict

from trapper.errors import TrapperError, UsageError
from trapper.store.database import SCHEMA_VERSION, TABLE_NAMES, TABLES, Database, Lock, Locks, Row
from trapper.store.errors import DamagedIndex, StoreUnwritable
from trapper.store.identity import digest

LONGEST_SILENCE = 20  # seconds, before the server is asked whether it is there
_TEXT = 'TEXT COLLATE "C"'
# PostgreSQL's text search forgets word order past 16,383 words, so phrases are sought in `words`.
_SCHEMA = [
    *(table.format(text=_TEXT) for table in TABLES),
    f"""CREATE TABLE versions (
        folder {_TEXT} NOT NULL, version INTEGER NOT NULL, accessed_on {_TEXT} NOT NULL,
        words {_TEXT} NOT NULL, terms TEXT[] COLLATE "C" NOT NULL,
        PRIMARY KEY (folder, version))""",
    "CREATE INDEX ON versions USING gin (terms)",
    # In the order of a search's results, so that one for a common phrase can stop early.
    "CREATE INDEX ON versions (accessed_on DESC, folder, version DESC)",
]
_LONGEST_TERM = 100  # characters; an index entry must fit in a third of a page
# Either side notices within about 30 seconds that the other's machine has gone.
_CLIENT = {
    "connect_timeout": "10",
    "keepalives_idle": "15",
    "keepalives_interval": "5",
    "keepalives_count": "3",
    "tcp_user_timeout": "30000",
    "application_name": "trapper",
    "client_encoding": "UTF8",
}
# A server's own time limits would end an idle lock or a long rebuild, and a stricter isolation
# would fail shards that write at once. Older servers lack some of these settings.
_SERVER = """
    SET tcp_keepalives_idle = 15; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3;
    SET default_transaction_isolation = 'read committed';
    SELECT set_config(name, '0', false) FROM pg_settings WHERE name IN (
        'statement_timeout', 'lock_timeout', 'transaction_timeout', 'idle_session_timeout',
        'idle_in_transaction_session_timeout')"""
_DAMAGED = (
    errors.UndefinedTable,
    errors.UndefinedColumn,
    errors.DataCorrupted,
    errors.IndexCorrupted,
)
_UNWRITABLE = (errors.ReadOnlySqlTransaction, errors.InsufficientPrivilege, errors.DiskFull)


class Connection(psycopg.Connection[tuple[Any, ...]]):
    """Gives up on a frozen server, whose machine still answers keepalives.

    A rebuild may rightly take hours, so the test is whether the server takes a new connection.
    """

    settings: dict[str, Any]

    def wait[T](self, gen: PQGen[T], *arguments: Any, **keywords: Any) -> T:
        return super().wait(self._watched(gen), *arguments, **keywords)

    def _watched[T](self, steps: PQGen[T]) -> PQGen[T]:
        try:
            waiting_for, heard = next(steps), monotonic()
            while True:
                if ready := (yield waiting_for):
                    heard = monotonic()
                elif monotonic() - heard > LONGEST_SILENCE:
                    self._require_answer()
                    heard = monotonic()
                waiting_for = steps.send(ready)
        except StopIteration as done:
            return cast(T, done.value)

    def _require_answer(self) -> None:
        try:
            psycopg.connect(**self.settings).close()
        except errors.ConnectionTimeout:
            self.pgconn.finish()
            raise psycopg.OperationalError("the server has stopped answering") from None
        except psycopg.OperationalError:
            pass  # a refusal, such as "too many clients", is an answer


class PostgresDatabase(Database):
    def __init__(self, url: str, store_id: str) -> None:
        url = re.sub(r"^\w+\+\w+://", "postgresql://", url)
        try:
            given = conninfo_to_dict(url)
        except psycopg.Error, ValueError:
            given = None  # libpq's own message may quote the password
        # An unescaped @ or / in a password puts a piece of it where the host, port or name is.
        if given is None or re.search(r"[@/].*@", url.partition("://")[2].partition("?")[0]):
            raise UsageError(
                "--catalog is not a valid PostgreSQL URL. Percent-encode any @, /, ? or % in the "
                "password, or give it in PGPASSWORD."
            )
        self._settings: dict[str, Any] = {**_CLIENT, **given}
        self._name = f"{given.get('host', '')}:{given.get('port', 5432)}/{given.get('dbname', '')}"
        self._store_id = store_id
        self._schema = f"trapper_{store_id}_{SCHEMA_VERSION}"
        self._reading, self._writing = RLock(), RLock()
        self._reader: Connection | None = None
        self._writer: Connection | None = None

    def connect(self) -> Connection:
        connection = Connection.connect(autocommit=True, **self._settings)
        connection.settings = self._settings
        connection.execute(f"SET search_path = {self._schema}; SET jit = off; {_SERVER}")
        return connection

    def _alive(self, connection: Connection | None) -> Connection:
        """psycopg learns that the server has closed an idle connection only by failing on it."""
        if connection and not connection.closed:
            with suppress(psycopg.OperationalError):
                for _ in range(2):  # the server's last words, then the end; neither waits
                    connection.pgconn.consume_input()
                return connection
            connection.close()
        return self.connect()

    def lock_key(self, name: str) -> int:
        return int(digest(f"{self._store_id}/{name}")[:15], 16)

    @contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except psycopg.Error as error:
            said = str(error).strip().partition("\n")[0]
            message = f"Cannot use the PostgreSQL catalog at {self._name}: {said}"
            if isinstance(error, _DAMAGED):
                raise DamagedIndex(message) from None
            raise (StoreUnwritable if isinstance(error, _UNWRITABLE) else TrapperError)(
                message
            ) from None

    def rows(self, sql: str, parameters: Row = ()) -> list[Row]:
        with self._reading, self.explained():
            self._reader = self._alive(self._reader)
            # Never prepared: the best plan for a search depends on how common its words are.
            cursor = self._reader.execute(sql.replace("?", "%s"), parameters, prepare=False)
            return list(cursor.fetchall())

    @property
    def _connection(self) -> Connection:
        assert self._writer, "writes belong in a transaction"
        return self._writer

    @contextmanager
    def transaction(self, *, alone: bool = False) -> Iterator[None]:
        with self._writing, self.explained():
            self._writer = self._alive(self._writer)
            with self._writer.transaction():
                lock = "pg_advisory_xact_lock" if alone else "pg_advisory_xact_lock_shared"
                self._writer.execute(f"SELECT {lock}(%s)", [self.lock_key("index")])
                yield

    def write(self, sql: str, rows: Sequence[Row]) -> None:
        self._connection.cursor().executemany(sql.replace("?", "%s"), rows)

    def add_versions(self, rows: Sequence[tuple[str, int, str, bytes]]) -> None:
        sql = """INSERT INTO versions VALUES (?, ?, ?, ?, string_to_array(?, ' '))
            ON CONFLICT DO NOTHING"""
        if rows:
            self.write(sql, [(*row[:3], *_searchable(row[3].decode().split())) for row in rows])

    def matching(self, phrases: list[list[str]]) -> tuple[str, list[Any]]:
        terms = _searchable([word for phrase in phrases for word in phrase])[1]
        exact = [
            _searchable(phrase)[0]
            for phrase in phrases
            if len(phrase) > 1 or len(phrase[0]) >= _LONGEST_TERM
        ]
        # Unpacking `terms` takes longer than seeking a phrase. The planner does not know that,
        # but `concat`, which it cannot work out beforehand, makes it test the phrases first.
        has_terms = "terms @> string_to_array(concat(?::text), ' ')"
        conditions = [has_terms, *["strpos(words, ?) > 0"] * len(exact)]
        return " AND ".join(conditions), [terms, *exact]

    def clear(self) -> None:
        execute = self._connection.execute
        if execute("SELECT to_regnamespace(%s)", [self._schema]).fetchall() == [(None,)]:
            for statement in (f"CREATE SCHEMA {self._schema}", *_SCHEMA):
                execute(statement)
        # Not TRUNCATE, which would make readers wait.
        for name in TABLE_NAMES:
            execute(f"DELETE FROM {name}")

    def discard(self) -> None:
        with self.transaction(alone=True):
            self._connection.execute(f"DROP SCHEMA IF EXISTS {self._schema} CASCADE")

    def close(self) -> None:
        with self._writing, self._reading:
            for connection in (self._reader, self._writer):
                if connection:
                    connection.close()


def _searchable(words: list[str]) -> tuple[str, str]:
    """The words in order, and the distinct ones."""
    return f" {' '.join(words)} ", " ".join({word[:_LONGEST_TERM] for word in set(words)})


class AdvisoryLocks(Locks):
    """Each lock has a connection of its own, and goes when that does."""

    def __init__(self, database: PostgresDatabase) -> None:
        self._database = database

    def take(self, name: str, wait: float) -> Lock | None:
        deadline, key = monotonic() + wait, self._database.lock_key(name)
        with self._database.explained():
            connection = self._database.connect()
            sql = "SELECT pg_try_advisory_lock(%s)"
            while connection.execute(sql, [key]).fetchall() != [(True,)]:
                if monotonic() >= deadline:
                    connection.close()
                    return None
                sleep(0.05)
        return _AdvisoryLock(self._database, connection)

    def is_held(self, name: str) -> bool:
        sql = "SELECT pg_try_advisory_xact_lock_shared(?)"
        return not self._database.rows(sql, [self._database.lock_key(name)])[0][0]


class _AdvisoryLock(Lock):
    def __init__(self, database: PostgresDatabase, connection: Connection) -> None:
        self._database, self._connection = database, connection

    def confirm(self) -> None:
        with self._database.explained():
            self._connection.execute("SELECT 1")

    def release(self) -> None:
        # Closing alone frees the lock a moment later, and the next run may be quicker than that.
        with suppress(psycopg.Error), closing(self._connection):
            self._connection.execute("SELECT pg_advisory_unlock_all()")
