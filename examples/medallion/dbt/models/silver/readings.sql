-- Silver: one typed row for each valid measurement. Its first delivery counts, so a merge only inserts.
{{ config(unique_key=['sensor_id', 'measured_at'], skip_matched_step=true) }}

with typed as (
    select
        sensor_id,
        room,
        cast(measured_at as timestamp) as measured_at,
        try_cast(celsius as decimal(4, 1)) as celsius,
        cast(regexp_extract(source_file, '([0-9-]+)[.]csv$') as date) as delivered_on,
        loaded_at
    from {{ source('bronze', 'readings') }}
    {% if is_incremental() %}
    -- New by the time of loading. By the time of measuring, late rows would look old and be lost.
    where loaded_at > (select coalesce(max(loaded_at), timestamp '1970-01-01') from {{ this }})
    {% endif %}
)

select *
from typed
where celsius is not null
qualify row_number() over (partition by sensor_id, measured_at order by delivered_on) = 1
