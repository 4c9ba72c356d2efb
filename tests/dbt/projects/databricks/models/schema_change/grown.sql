{{ config(on_schema_change='append_new_columns') }}

select id, {{ 'amount' if var('second') else 'item' }} from {{ ref('orders') }}
