"""Raw: puts each day's file in S3, and never replaces one. Usage: land.py DAYS"""

import sys
from contextlib import suppress

import boto3
from botocore.exceptions import ClientError

from sensors import daily_files

BUCKET = "coldstore"

s3 = boto3.client("s3")
with suppress(s3.exceptions.BucketAlreadyOwnedByYou):
    s3.create_bucket(Bucket=BUCKET)

for day, text in daily_files(int(sys.argv[1])).items():
    key = f"raw/readings/{day}.csv"
    try:
        s3.put_object(Bucket=BUCKET, Key=key, Body=text.encode(), IfNoneMatch="*")
        print(f"Landed {key}")
    except ClientError as error:
        if error.response["Error"]["Code"] != "PreconditionFailed":
            raise
        print(f"Kept {key}")
