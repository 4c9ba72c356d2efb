{# The schemas are `silver` and `gold`. By default dbt would put the profile's schema before each name. #}
{% macro generate_schema_name(custom_schema_name, node) -%}
    {{ custom_schema_name or target.schema }}
{%- endmacro %}
