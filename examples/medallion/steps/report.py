"""Reads gold with no warehouse: Polars as a Delta table in S3, and PyIceberg through the Iceberg catalog."""

import json
import os

import polars as pl
from polars.testing import assert_frame_equal
from pyiceberg.catalog import load_catalog

as_delta = pl.read_delta("s3://coldstore/gold/daily_temperatures")

catalog = load_catalog("tarn", **json.loads(os.environ["ICEBERG_CATALOG"]))
as_iceberg = pl.DataFrame(catalog.load_table("gold.daily_temperatures").scan().to_arrow())

assert_frame_equal(as_delta, as_iceberg, check_row_order=False)
print(f"Polars and PyIceberg read the same {len(as_delta)} rows of gold:")
with pl.Config(tbl_rows=-1, tbl_width_chars=120, tbl_hide_dataframe_shape=True, tbl_hide_column_data_types=True):
    print(as_delta.drop("loaded_at").sort("room", "day"))
