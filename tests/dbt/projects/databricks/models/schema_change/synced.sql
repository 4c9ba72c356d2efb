{{ config(on_schema_change='sync_all_columns', tblproperties={'delta.columnMapping.mode': 'name'}) }}

select id, {{ 'amount' if var('second') else 'item' }} from {{ ref('orders') }}
