{#
    A check stores its findings, then counts them. dbt's own materialization reports only what the count was billed,
    which would leave most of a check's cost out of the run's total.
#}
{% materialization test, adapter='bigquery' %}
    {% if not should_store_failures() %}
        {{ return(dbt.materialization_test_default()) }}
    {% endif %}
    {% set findings = this.incorporate(type='table') %}
    {% call statement('store') %}{{ create_table_as(false, findings, sql) }}{% endcall %}
    {% call statement('count', fetch_result=true) %}
        {{ get_test_sql(
            'select * from ' ~ findings, config.get('fail_calc'), config.get('warn_if'), config.get('error_if'), none
        ) }}
    {% endcall %}
    {% do store_result('main', load_result('store').response, load_result('count').table) %}
    {{ return({'relations': [findings]}) }}
{% endmaterialization %}
