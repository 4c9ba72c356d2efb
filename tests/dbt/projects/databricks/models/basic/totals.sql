{{ config(
    materialized='table',
    liquid_clustered_by='item',
    tblproperties={'team': 'sales'},
    databricks_tags={'layer': 'gold'},
    grants={'select': ['auditors' if var('second') else 'analysts'], 'modify': ['loaders']},
    use_safer_relation_operations=true
) }}

select item, sum(amount) as total from {{ ref('priced') }} group by item
