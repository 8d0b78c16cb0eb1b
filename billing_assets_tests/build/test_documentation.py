from tools import data_model


def test_every_public_column_is_documented_in_its_order(built):
    actual = {}
    for table, column in built.rows(
        "select table_name, column_name from information_schema.columns order by ordinal_position"
    ):
        actual.setdefault(table, []).append(column)
    for node in filter(data_model.is_public, data_model.shipped_manifest().tables):
        columns = node.properties["columns"]
        assert list(columns) == actual[node.name], node.name
        assert all(column["description"] and column["data_type"] for column in columns.values()), node.name


def test_the_data_model_page_is_current(pytestconfig):
    page = (pytestconfig.rootpath / data_model.PAGE).read_text(encoding="utf-8")
    assert page == data_model.render(data_model.shipped_manifest()), "run `make docs`"
