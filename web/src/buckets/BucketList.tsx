import { useQuery } from "@tanstack/react-query";
import { Archive, Plug, Plus, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";

import { getAll } from "../api/http";
import { bucketsApi } from "../files/bucketStore";
import styles from "../files/Files.module.css";
import { LinkButton } from "../ui/Button";
import { DialogButton } from "../ui/DialogButton";
import { pathTo } from "../ui/location";
import { Page } from "../ui/Page";
import { Empty, Loaded } from "../ui/States";
import { Table, type TableColumn } from "../ui/Table";
import { Time } from "../ui/Time";
import { DeleteBucketDialog, NewBucketDialog } from "./BucketDialogs";

interface Bucket {
  name: string;
  created_ms: number;
}

const columns: TableColumn<Bucket>[] = [
  {
    title: "Name",
    cell: ({ name }) => (
      <Link href={pathTo("buckets", name)} className={`row ${styles.name}`}>
        <Archive className={styles.accent} />
        <span className="truncate">{name}</span>
      </Link>
    ),
  },
  { title: "Path", cell: ({ name }) => <code>s3://{name}</code> },
  { title: "Created", width: 130, align: "right", cell: ({ created_ms }) => <Time at={created_ms} /> },
  { title: "Actions", width: 56, untitled: true, cell: ({ name }) => <DeleteButton name={name} /> },
];

export function BucketList(): ReactNode {
  const found = useQuery({
    queryKey: ["files", "buckets"],
    queryFn: ({ signal }) => getAll<Bucket>(bucketsApi, "buckets", {}, signal),
  });
  const actions = (
    <>
      <LinkButton icon={Plug} href="/connect/boto3">
        Connect a client
      </LinkButton>
      <DialogButton variant="primary" icon={Plus} dialog={(close) => <NewBucketDialog onClose={close} />}>
        New bucket
      </DialogButton>
    </>
  );
  return (
    <Page title="Buckets" icon={Archive} actions={actions}>
      <Loaded query={found}>
        {(buckets) =>
          buckets.length > 0 ? (
            <Table label="Buckets" items={buckets} columns={columns} keyOf={({ name }) => name} />
          ) : (
            <Empty icon={Archive} title="No buckets yet">
              A bucket is a folder of the lake. S3 clients, SQL and Spark all reach its files as s3://BUCKET/KEY.
            </Empty>
          )
        }
      </Loaded>
    </Page>
  );
}

function DeleteButton({ name }: { name: string }): ReactNode {
  const dialog = (close: () => void) => <DeleteBucketDialog name={name} onClose={close} />;
  return <DialogButton label={`Delete ${name}`} icon={Trash2} dialog={dialog} />;
}
