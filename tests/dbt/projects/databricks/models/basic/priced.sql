{{ config(materialized='view', databricks_tags={'layer': 'silver'}, grants={'select': ['account users']}) }}

select *, {{ function('with_tax') }}(amount) as gross from {{ ref('cleaned') }}
