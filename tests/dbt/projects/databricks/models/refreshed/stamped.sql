{{ config(materialized='streaming_table', schedule={'every': '2 WEEKS'}) }}

select id, {{ 2 if var('second') else 1 }} as build from stream({{ ref('arrivals') }})
