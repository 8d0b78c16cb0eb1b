import duckdb
import pytest

from billing_assets.errors import Refusal
from billing_assets.ingest.reading import Export, conform, recognise


class Reader:
    """Writes a file and conforms it."""

    def __init__(self, folder):
        self.folder = folder
        self.target = folder / "conformed.parquet"

    def write(self, content, name="bill.csv"):
        path = self.folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def parquet(self, sql):
        path = self.folder / "bill.parquet"
        duckdb.connect().sql(sql).write_parquet(str(path))
        return path.read_bytes()

    def rows(self, content, columns, name="bill.csv"):
        (export,) = (found for found in recognise(self.write(content, name)) if isinstance(found, Export))
        count = conform(export, "part", self.target)
        rows = duckdb.connect().execute(f"select {columns} from '{self.target}' order by source_row").fetchall()
        assert count == len(rows)
        return rows

    def column(self, content, column, name="bill.csv"):
        return [value for (value,) in self.rows(content, f"({column})::varchar", name)]

    def refusal(self, content, name="bill.csv"):
        with pytest.raises(Refusal) as refused:
            self.rows(content, "*", name)
        assert [path.name for path in self.folder.iterdir() if path.name not in (name, "bill.parquet")] == []
        assert name in str(refused.value)
        return str(refused.value)


@pytest.fixture
def reader(tmp_path):
    return Reader(tmp_path)
