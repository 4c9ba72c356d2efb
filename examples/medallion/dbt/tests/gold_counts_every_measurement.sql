-- Fails if a valid measurement of bronze was lost on its way to gold, or counted twice.
with bronze as (
    select count(distinct sensor_id, measured_at) as delivered
    from {{ source('bronze', 'readings') }}
    where try_cast(celsius as double) is not null
),

gold as (
    select coalesce(sum(readings), 0) as counted from {{ ref('daily_temperatures') }}
)

select * from bronze cross join gold where delivered != counted
