"""SQLAlchemy, through Databricks' own dialect and the settings that `tarn connect` prints."""

import ast
import uuid
from datetime import UTC, date, datetime, time
from decimal import Decimal

import pytest
import sqlalchemy as sa
from databricks.sqlalchemy import TIMESTAMP, TIMESTAMP_NTZ, TINYINT, DatabricksArray, DatabricksMap, DatabricksVariant
from harness import settings
from sql_connector import MAKERS, SuiteRunner, load_suite, spell
from sqlalchemy import orm


@pytest.fixture(scope="module")
def name(w):
    made = w.schemas.create(f"alchemy_{uuid.uuid4().hex[:12]}", "main")
    yield made.name
    w.schemas.delete(made.full_name, force=True)


@pytest.fixture(scope="module")
def pool(server, name):
    program = ast.parse(settings(server.url, "sqlalchemy", "--schema", name))
    call = next(line.value for line in program.body if isinstance(line, ast.Assign))
    options = {keyword.arg: ast.literal_eval(keyword.value) for keyword in call.keywords}
    options["connect_args"]["_disable_pandas"] = True  # Through pandas, NaN would become None and a list an ndarray.
    made = sa.create_engine(ast.literal_eval(call.args[0]), pool_pre_ping=True, **options)
    yield made
    made.dispose()


@pytest.fixture
def engine(pool, w, name):
    """An engine whose schema is empty, and whose sessions are new."""
    yield pool
    pool.dispose()
    for table in w.tables.list("main", name):
        w.tables.delete(table.full_name)


class AlchemyRunner(SuiteRunner):
    """SQLAlchemy cannot cancel and knows no catalogs, so for those it uses the cursor beneath its connection."""

    def __init__(self, connection, workspace, schema):
        super().__init__(connection.connection.cursor(), workspace, schema)
        self.connection = connection

    def statement(self, step):
        positional = tuple(MAKERS[given["type"]](given["value"]) for given in step.get("positional", []))
        named = {key: MAKERS[given["type"]](given["value"]) for key, given in step.get("named", {}).items()}
        if "error" in step:
            with pytest.raises(sa.exc.DatabaseError, match=step["error"]):
                self.connection.exec_driver_sql(step["sql"])
            return
        result = self.connection.exec_driver_sql(step["sql"], positional or named or None)
        kinds = [column[1] for column in result.cursor.description]
        found = {
            "changed": result.rowcount,
            "columns": list(result.keys()),
            "types": [kind.upper() for kind in kinds],
            "rows": [list(map(spell, row, kinds)) for row in result],
        }
        for key in found.keys() & step.keys():
            assert found[key] == step[key], step["sql"]

    def large(self, step):
        count = 0
        for number, label in self.connection.execute(sa.text(step["large"])).all():
            assert number == count and label == f"row {count}"
            count += 1
        assert count == step["count"]

    def metadata(self, step):
        super().metadata(step)
        inspector = sa.inspect(self.connection)
        if step["metadata"] == "schemas":
            assert self.schema in inspector.get_schema_names()
        elif step["metadata"] == "tables":
            assert inspector.get_table_names() + inspector.get_view_names() == [row[1] for row in step["rows"]]
        elif step["metadata"] == "columns":
            assert [column["name"] for column in inspector.get_columns(step["table"])] == [
                row[0] for row in step["rows"]
            ]


@pytest.mark.parametrize("case", load_suite())
def test_shared_suite(engine, w, name, case):
    with engine.connect() as connection:
        runner = AlchemyRunner(connection, w, name)
        for step in load_suite(name)[case]:
            runner.run(step)


# Each has a type, a value, and the name of the type that reflection gives.
KINDS = {
    "boolean": (sa.Boolean, True, "Boolean"),
    "tiny": (TINYINT, -128, "TINYINT"),
    "small": (sa.SmallInteger, -32768, "SmallInteger"),
    "integer": (sa.Integer, 2**31 - 1, "Integer"),
    "big": (sa.BigInteger, 2**63 - 1, "BigInteger"),
    "float": (sa.Float, 1.5, "Float"),
    "double": (sa.Double, -0.1, "Double"),
    "numeric": (sa.Numeric(38, 10), Decimal("1234567890123456789012345678.0123456789"), "Numeric"),
    "string": (sa.String(40), 'it\'s "q" \\ \n é 😀 :x %s', "String"),
    "text": (sa.Text, "", "String"),
    "unicode": (sa.UnicodeText, "é", "String"),
    "uuid": (sa.Uuid, uuid.UUID(int=7), "String"),
    "date": (sa.Date, date(1969, 12, 31), "Date"),
    "time": (sa.Time, time(23, 59, 1, 5), "String"),
    "datetime": (sa.DateTime, datetime(2024, 2, 29, 1, 2, 3, 456789), "TIMESTAMP_NTZ"),
    "ntz": (TIMESTAMP_NTZ, datetime(1900, 1, 1), "TIMESTAMP_NTZ"),
    "instant": (TIMESTAMP, datetime(2024, 2, 29, 1, 2, 3, 456789, UTC), "TIMESTAMP"),
    "array": (DatabricksArray(sa.String), ["a", "b"], "String"),
    "map": (DatabricksMap(sa.String, sa.Integer), {"a": 1}, "String"),
    "variant": (DatabricksVariant, {"a": [1, True]}, "DatabricksVariant"),
}
# The connector reads these in forms of its own.
READ_AS = {"map": [("a", 1)], "variant": '{"a":[1,true]}'}


def test_every_type_both_ways(engine):
    columns = [sa.Column(key, kind) for key, (kind, _, _) in KINDS.items()]
    table = sa.Table("kinds", sa.MetaData(), sa.Column("id", sa.Integer), *columns)
    table.create(engine)
    written = {key: value for key, (_, value, _) in KINDS.items()}
    with engine.begin() as connection:
        connection.execute(table.insert(), {"id": 1} | written)
        connection.execute(table.insert(), {"id": 2})
        full, empty = (row._asdict() for row in connection.execute(table.select().order_by(table.c.id)))
    assert full == {"id": 1} | written | READ_AS
    assert empty == {"id": 2} | dict.fromkeys(KINDS)

    reflected = sa.Table("kinds", sa.MetaData(), autoload_with=engine)
    assert {key: type(reflected.c[key].type).__name__ for key in KINDS} == {key: kind[2] for key, kind in KINDS.items()}
    assert (reflected.c.numeric.type.precision, reflected.c.numeric.type.scale) == (38, 10)


class Base(orm.DeclarativeBase):
    pass


class Shelf(Base):
    __tablename__ = "shelf"
    __table_args__ = ({"comment": "where it's kept"},)
    id = orm.mapped_column(sa.BigInteger, primary_key=True, autoincrement=False)
    label = orm.mapped_column(sa.String, nullable=False, comment="on the front")
    items = orm.relationship("Item", order_by="Item.code")


class Item(Base):
    __tablename__ = "item"
    code = orm.mapped_column(sa.String, primary_key=True)
    shelf_id = orm.mapped_column(sa.ForeignKey("shelf.id", name="item_on_shelf"))
    stock = orm.mapped_column(sa.Integer, server_default=sa.text("5"))
    serial = orm.mapped_column(sa.BigInteger, sa.Identity())


def test_the_orm(engine):
    Base.metadata.create_all(engine)
    Base.metadata.create_all(engine)
    with orm.Session(engine) as session:
        session.add(Shelf(id=1, label="top", items=[Item(code=code) for code in "cab"]))
        session.commit()
        items = session.scalars(sa.select(Shelf).options(orm.joinedload(Shelf.items))).unique().one().items
        assert [(item.code, item.stock) for item in items] == [("a", 5), ("b", 5), ("c", 5)]
        assert len({item.serial for item in items} - {None}) == 3

        session.get(Item, "b").stock = 0
        session.delete(session.get(Item, "c"))
        session.commit()
        assert session.execute(sa.select(Item.code, Item.stock).order_by(Item.code)).all() == [("a", 5), ("b", 0)]
        assert session.scalar(sa.select(sa.func.count()).where(Item.code.in_(["a", "z"]), Item.code.like("a%"))) == 1
    Base.metadata.drop_all(engine)
    assert sa.inspect(engine).get_table_names() == []


def test_reflection(engine):
    Base.metadata.create_all(engine)
    with engine.connect() as connection:
        connection.execute(sa.text("CREATE VIEW labels AS SELECT label FROM shelf"))
        connection.execute(sa.text("CREATE TEMPORARY VIEW passing AS SELECT 1 AS n"))
        inspector = sa.inspect(connection)
        assert inspector.get_table_names() == ["item", "shelf"]
        assert (inspector.get_view_names(), inspector.get_temp_view_names()) == (["labels", "passing"], ["passing"])
        assert [column["name"] for column in inspector.get_columns("passing")] == ["n"]
        assert (inspector.has_table("shelf"), inspector.has_table("absent")) == (True, False)
        with pytest.raises(sa.exc.NoSuchTableError):
            inspector.get_columns("absent")

        found = sa.MetaData()
        found.reflect(connection)
    shelf, item = found.tables["shelf"], found.tables["item"]
    assert (shelf.comment, shelf.c.label.comment, shelf.c.label.nullable) == ("where it's kept", "on the front", False)
    assert (list(shelf.primary_key), item.c.stock.server_default.arg.text) == ([shelf.c.id], "5")
    assert [(key.name, key.parent, key.column) for key in item.foreign_keys] == [
        ("item_on_shelf", item.c.shelf_id, shelf.c.id)
    ]


def test_markers_in_limits_and_many_rows(engine):
    table = sa.Table("numbers", sa.MetaData(), sa.Column("n", sa.Integer), sa.Column("order-by", sa.String))
    table.create(engine)
    ordered = sa.select(table.c.n).order_by(table.c.n)
    with engine.begin() as connection:
        connection.execute(table.insert(), [{"n": n, "order-by": "many"} for n in range(3)])
        connection.execute(table.insert().values([{"n": n, "order-by": None} for n in range(3, 6)]))
        assert connection.scalars(ordered.limit(2).offset(1)).all() == [1, 2]
        assert connection.scalars(ordered.offset(4)).all() == [4, 5]
        assert connection.scalars(ordered.where(table.c["order-by"] == "many").limit(9)).all() == [0, 1, 2]
        assert connection.scalars(ordered.where(table.c.n.in_([]))).all() == []
