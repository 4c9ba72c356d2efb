sources:
  - name: bronze
    tables:
      - name: readings
        description: Every delivered row, as text. delta-rs writes it.

models:
  - name: readings
    description: One row for each valid measurement.
    data_tests:
      - unique:
          name: no_measurement_twice
          arguments:
            column_name: concat(sensor_id, ' ', measured_at)
    columns:
      - name: measured_at
        data_tests: [not_null]
      - name: room
        data_tests:
          - accepted_values:
              name: rooms_are_known
              arguments:
                values: [dairy, freezer, produce]

  - name: daily_temperatures
    description: Temperatures in Celsius for each room and day, with how many readings came on a later day.
    data_tests:
      - unique:
          name: no_day_twice
          arguments:
            column_name: concat(room, ' ', day)
