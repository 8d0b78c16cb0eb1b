{# dbt-duckdb would read a seed from where the project was parsed, which is not where it runs. #}
{% macro duckdb__load_csv_rows(model, agate_table) %}
    {% set copy_sql %}
        insert into {{ this }}
        from read_csv(
            '{{ model.original_file_path | replace("'", "''") }}',
            header = true, all_varchar = true, delim = '{{ model.config.delimiter }}', quote = '"'
        )
    {% endset %}
    {% do adapter.add_query(copy_sql) %}
    {{ return(copy_sql) }}
{% endmacro %}
