"""Bronze: appends each raw file to a Delta table once, with every row as it came and every field as text."""

from datetime import UTC, datetime

import boto3
import polars as pl
from deltalake import DeltaTable, write_deltalake

BUCKET = "coldstore"
BRONZE = f"s3://{BUCKET}/bronze/readings"

s3 = boto3.resource("s3")


def loaded_files() -> set[str]:
    """The table itself says what it holds, so a crash cannot leave the rows and the record of them apart."""
    if not DeltaTable.is_deltatable(BRONZE):
        return set()
    return set(pl.scan_delta(BRONZE).select("source_file").unique().collect().to_series())


def read(key: str) -> pl.DataFrame:
    content = s3.Object(BUCKET, key).get()["Body"].read()
    return pl.read_csv(content, infer_schema=False).with_columns(source_file=pl.lit(key))


landed = {file.key for file in s3.Bucket(BUCKET).objects.filter(Prefix="raw/readings/")}
if new := sorted(landed - loaded_files()):
    rows = pl.concat(read(key) for key in new).with_columns(loaded_at=datetime.now(UTC))
    write_deltalake(BRONZE, rows, mode="append")
    print(f"Appended {len(rows)} rows to bronze, from {len(new)} new files")
else:
    print("Bronze has every file already")
